package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Strategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** After a reset, a client need not get the whole stream again; after a quiet spell, no gap. */
@ParameterizedClass
@MethodSource(NodeCombination.RESUMING_AND_REPLICATED)
class RewindIT extends NodeFixture {
  private static final String LOST_ID = "10000-0";

  @Parameter NodeCombination combination;

  private void addHistory() {
    for (String millis : List.of("1000", "9499", "9500", "9900")) {
      redis.call("XADD", key, millis + "-0", "data", "at " + millis);
    }
  }

  private TestClient joinOnRooms(FanoutNode node, String after) throws Exception {
    TestClient client = connect(node.port(), "/rooms");
    client.command("{'type':'join','room':'%s','after':'%s'}".formatted(room, after));
    assertThat(client.next()).isEqualTo("<subscribed>");
    return client;
  }

  private static void assertGetsFrom(TestClient client, String... older) throws Exception {
    List<String> expected = new ArrayList<>(List.of("<gap reset>"));
    expected.addAll(List.of(older));
    expected.addAll(List.of("at 9500", "at 9900", "new"));
    assertThat(client.takeThrough("new")).isEqualTo(expected);
  }

  @Test
  void aResumingClientContinuesHalfASecondBeforeItsLostCursor() throws Exception {
    addHistory();
    redis.add(room, "new");
    FanoutNode node = start(combination);

    assertGetsFrom(joinOnRooms(node, LOST_ID));
    assertGetsFrom(join(node.port(), room + "?rewind=near&after=" + LOST_ID));
    assertGetsFrom(resume(node, LOST_ID), "at 1000", "at 9499");
  }

  @Test
  void connectedClientsOfOneRoomEachContinueWhereTheyAskedTo() throws Exception {
    addHistory();
    redis.call("XADD", key, LOST_ID, "data", "taken back");
    FanoutNode node = start(combination);
    TestClient many = joinOnRooms(node, LOST_ID);
    TestClient near = join(node.port(), room + "?rewind=near");
    TestClient plain = join(node);

    atomically(
        "redis.call('XDEL', KEYS[1], ARGV[1]) redis.call('XADD', KEYS[1], '*', 'data', 'new')",
        LOST_ID);

    assertGetsFrom(many);
    assertGetsFrom(near);
    assertGetsFrom(plain, "at 1000", "at 9499");
    plain.send("live");
    for (TestClient client : List.of(many, near, plain)) {
      assertThat(client.next()).isEqualTo("live");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"1-0", "1400-0"})
  void withNothingOldEnoughDeliveryContinuesAtTheOldestEntry(String cursor) throws Exception {
    addHistory();

    assertThat(joinOnRooms(start(combination), cursor).take(2))
        .containsExactly("<gap reset>", "at 1000");
  }

  @Test
  void aQuietRoomsCursorThatAgedOutGetsNoGapUnlessALaterEntryDidToo() throws Exception {
    String large = TestTexts.padded("large", 5000);
    String older = redis.call("XADD", key, "1000-0", "data", large).text();
    String newest = redis.call("XADD", key, "2000-0", "data", large).text();
    Backplane backplane =
        combination
            .backplane(redis.url())
            .withRetention(new Retention.ByAge(Duration.ofMinutes(1)));

    publish(publisher(backplane), List.of("after a long silence"));

    assertThat(redis.texts(room)).containsExactly("after a long silence");
    FanoutNode node = start(combination);
    assertThat(resume(node, newest).next()).isEqualTo("after a long silence");
    assertThat(resume(node, older).next()).isEqualTo("<gap trimmed>");
  }

  @Test
  void aPublisherThatMayNotRunScriptsStillTrimsByAge() throws Exception {
    redis.call("XADD", key, "1000-0", "data", TestTexts.padded("large", 5000));
    FanoutPublisher publisher =
        publisher(
            Backplane.of(urlOfNewUser("~ws:*", "+@all", "-@scripting"), Strategy.STREAMS)
                .withDriver(combination.driver())
                .withRetention(new Retention.ByAge(Duration.ofMinutes(1))));

    eventually()
        .untilAsserted(
            () -> {
              publish(publisher, List.of("new"));
              assertThat(redis.texts(room)).containsOnly("new");
            });
  }
}
