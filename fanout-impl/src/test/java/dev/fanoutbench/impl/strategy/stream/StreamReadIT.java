package dev.fanoutbench.impl.strategy.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.contract.NodeFixture;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.StreamCleanupPolicy;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.lettuce.LettuceConnector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a reader's reads one at a time, so that each test knows whether a read overlaps. */
class StreamReadIT extends NodeFixture {
  private static final int ROOMS = 20;
  private static final int COUNT = 10;

  private final StreamRead read = new StreamRead(COUNT, Confirmation.NONE);
  private final List<Recorder> rooms = IntStream.range(0, ROOMS).mapToObj(Recorder::new).toList();
  private final List<StreamReadState> states = new ArrayList<>();
  private RoutingSession session;

  @BeforeEach
  void openRooms() throws Exception {
    useOwnRedis();
    RedisClient client =
        closing(new RedisClient(RedisUrl.parse(redis.url()), new LettuceConnector(), () -> {}));
    session = closing(client.session());
    var connections = closing(StreamConnections.open(client, "test", Confirmation.NONE));
    var cleanup = new StreamCleanupPolicy(Duration.ofDays(1), Optional.empty());
    var options = new ReadOptions("node", COUNT, Duration.ZERO, Duration.ofDays(1), cleanup);
    var permits = new PagePermits(client);
    for (Recorder each : rooms) {
      var position = new StreamPosition(each, connections.pages(), options, new NodeMetrics());
      position.verify(session);
      states.add(new StreamReadState(each, position, connections, cleanup, () -> ROOMS, permits));
    }
  }

  @Test
  void whileMostRoomsHaveEntriesOneCommandReadsAndChecks() {
    makeDense();
    long before = redis.calls("xread");

    rooms.subList(1, ROOMS).forEach(each -> redis.add(each.name, "a"));
    redis.add("r2", "b");

    assertThat(readOnce()).isTrue();
    assertThat(redis.calls("xread") - before).isOne();
    assertThat(rooms.get(0).texts).isEmpty();
    assertThat(rooms.get(1).texts).containsExactly("a");
    assertThat(rooms.get(2).texts).containsExactly("a", "b");
  }

  @Test
  void anOverlappingReadTakesAsManyNewEntriesAsAnyOther() {
    makeDense();
    IntStream.range(0, COUNT + 1).forEach(i -> redis.add("r0", "m"));

    readOnce();

    assertThat(rooms.get(0).texts).hasSize(COUNT);
  }

  @Test
  void readsStopOverlappingWhenTheRoomsFallSilent() {
    makeDense();
    for (int i = 0; i < 3; i++) {
      assertThat(readOnce()).isFalse();
    }
    long before = redis.calls("xread");

    redis.add("r0", "alone");
    readOnce();

    assertThat(redis.calls("xread") - before).isGreaterThan(1);
    assertThat(rooms.get(0).texts).containsExactly("alone");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void entriesAfterATrimmedPositionComeOnlyWithTheirGap(boolean dense) {
    if (dense) {
      makeDense();
    }
    List.of("a", "b", "c").forEach(text -> redis.add("r0", text));
    redis.call("XTRIM", RoomKeys.room("r0"), "MAXLEN", 2);
    redis.add("r1", "other");

    readOnce();
    assertThat(rooms.get(0).texts).isEmpty();
    assertThat(rooms.get(1).texts).containsExactly("other");

    states.get(0).prepare(session);
    readOnce();
    assertThat(rooms.get(0).texts).containsExactly("trimmed", "b", "c");
  }

  /** Its frame is empty, so only the entry's own size shows that it is too large to fetch again. */
  @Test
  void aLargeEntryWithoutDataIsNotFetchedAgain() {
    makeDense();
    redis.call("XADD", RoomKeys.room("r0"), "*", "other", "x".repeat(100 << 10));
    rooms.subList(1, ROOMS).forEach(each -> redis.add(each.name, "a"));
    readOnce();
    long before = Long.parseLong(redis.server().info("total_net_output_bytes"));

    rooms.subList(1, ROOMS).forEach(each -> redis.add(each.name, "b"));
    readOnce();

    assertThat(rooms.get(1).texts).containsExactly("a", "b");
    assertThat(Long.parseLong(redis.server().info("total_net_output_bytes")) - before)
        .isLessThan(64 << 10);
  }

  private void makeDense() {
    for (int round = 0; round < 5; round++) {
      rooms.forEach(each -> redis.add(each.name, "dense"));
      readOnce();
    }
    rooms.forEach(each -> assertThat(each.texts).hasSize(5));
    rooms.forEach(each -> each.texts.clear());
  }

  private boolean readOnce() {
    return read.readCurrent(session, List.of(states), COUNT, Duration.ZERO);
  }

  /** Keeps the last string of each frame: the text of a message, or the reason for a gap. */
  private static final class Recorder implements RoomListener {
    final String name;
    final List<String> texts = new ArrayList<>();

    Recorder(int number) {
      name = "r" + number;
    }

    @Override
    public void deliver(List<OutboundFrame> frames) {
      for (OutboundFrame frame : frames) {
        String json = new String(OutboundFrame.join(List.of(frame)), UTF_8);
        texts.add(json.replaceAll("(?s).*\"(.*)\"}", "$1"));
      }
    }

    @Override
    public String name() {
      return name;
    }

    @Override
    public void live(String position) {}

    @Override
    public void unavailable(String reason) {
      throw new AssertionError(reason);
    }

    @Override
    public void readFailure(String reason) {
      throw new AssertionError(reason);
    }

    @Override
    public CompletableFuture<Void> sent() {
      return CompletableFuture.completedFuture(null);
    }

    @Override
    public CompletableFuture<Void> drained() {
      return sent();
    }
  }
}
