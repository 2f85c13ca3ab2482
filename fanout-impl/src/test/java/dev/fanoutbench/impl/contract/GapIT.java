package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A gap frame comes wherever trimming or a reset may have taken messages, and nowhere else. */
@ParameterizedClass
@MethodSource(NodeCombination.RESUMING)
class GapIT extends NodeFixture {
  private static final String ADD_AND_TRIM =
      """
      for i = 1, ARGV[1] do redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i) end
      redis.call('XTRIM', KEYS[1], 'MAXLEN', ARGV[2])
      """;

  @Parameter NodeCombination combination;

  @Test
  void aCursorThatWasTrimmedAwayGetsAGapAndThenTheOldestEntries() throws Exception {
    String cursor = redis.add(room, "seen");
    atomically(ADD_AND_TRIM, 10, 3);
    FanoutNode node = start(combination.node(redis.url()).adminPort(0));

    TestClient client = resume(node, cursor);
    client.send("live");

    assertThat(client.takeThrough("live"))
        .containsExactly("<gap trimmed>", "m8", "m9", "m10", "live");
    AdminClient.awaitMetric(node, "fanout_gaps_total", 1);
  }

  @Test
  void aCursorOnTheOldestEntryThatTrimmingLeftGetsNoGap() throws Exception {
    redis.add(room, "trimmed");
    String cursor = redis.add(room, "seen");
    atomically(ADD_AND_TRIM, 2, 3);

    assertThat(resume(start(combination), cursor).take(2)).containsExactly("m1", "m2");
  }

  @Test
  void aMalformedCursorGetsAGapAndThenAllRetainedEntries() throws Exception {
    addAtOnce(2);
    FanoutNode node = start(combination);

    for (String cursor :
        List.of(
            "nonsense", "$", "-", "0-0", "17", "01-1", "(1-1", "%22%7D", "9".repeat(20) + "-0")) {
      assertThat(join(node.port(), room + "?after=" + cursor).take(3))
          .as(cursor)
          .containsExactly("<gap bad-cursor>", "m1", "m2");
    }
  }

  @Test
  void aCursorFromTheFutureGetsAGapAndThenEveryMessage() throws Exception {
    addAtOnce(1);

    TestClient client = resume(start(combination), "9999999999999999-0");
    client.send("live");

    assertThat(client.takeThrough("live")).containsExactly("<gap reset>", "m1", "live");
  }

  @Test
  void aCursorIntoAStreamThatNoLongerExistsGetsAGap() throws Exception {
    String cursor = redis.call("XADD", key, "1-1", "data", "seen").text();
    redis.call("DEL", key);

    TestClient client = resume(start(combination), cursor);
    client.send("live");

    assertThat(client.takeThrough("live")).containsExactly("<gap reset>", "live");
  }

  @Test
  void trimmingThatOvertakesTheNodeIsAGap() throws Exception {
    TestClient client = join(start(combination));

    atomically(ADD_AND_TRIM, 10, 2);
    client.send("live");

    assertThat(client.takeThrough("live")).containsExactly("<gap trimmed>", "m9", "m10", "live");
  }

  @Test
  void trimmingWhileTheNodeIsCutOffIsAGap() throws Exception {
    TcpProxy proxy = proxyToRedis();
    TestClient client = join(start(combination.node(url(proxy))));

    proxy.change(link -> link.withBlackHole(true));
    proxy.abandon();
    atomically(ADD_AND_TRIM, 10, 2);
    proxy.change(link -> LinkConditions.CLEAR);

    assertThat(client.take(3)).containsExactly("<gap trimmed>", "m9", "m10");
  }

  @Test
  void trimmingOfOnlyWhatWasDeliveredIsNoGap() throws Exception {
    TestClient client = clientWithOneMessage();

    atomically(ADD_AND_TRIM, 2, 2);

    assertThat(client.take(2)).containsExactly("m1", "m2");
  }

  @Test
  void aDeletedStreamIsAGapEvenIfNothingFollows() throws Exception {
    TestClient client = clientWithOneMessage();

    redis.call("DEL", key);

    assertThat(client.next()).isEqualTo("<gap reset>");
    client.send("live");
    assertThat(client.next()).isEqualTo("live");
  }

  @ParameterizedTest
  @ValueSource(strings = {"1-1", "9999999999999-0"})
  void aStreamThatIsReplacedIsReadFromItsStartWhateverItsIds(String id) throws Exception {
    TestClient client = clientWithOneMessage();

    atomically(
        "redis.call('DEL', KEYS[1]) redis.call('XADD', KEYS[1], ARGV[1], 'data', 'new')", id);

    assertThat(client.take(2)).containsExactly("<gap reset>", "new");
  }

  @Test
  void aFlushIsAGap() throws Exception {
    useOwnRedis();
    TestClient client = clientWithOneMessage();

    redis.call("FLUSHALL");
    client.send("live");

    assertThat(client.take(2)).containsExactly("<gap reset>", "live");
  }

  @Test
  void aRestartThatLosesTheLastEntryIsAGapAfterWhichOlderOnesRepeat() throws Exception {
    useOwnRedis();
    TestClient client = clientWithOneMessage();
    redis.call("SAVE");
    redis.add(room, "unsaved");
    assertThat(client.next()).isEqualTo("unsaved");
    String lostCursor = client.cursor();

    redis.crashAndRestart();
    redis.add(room, "live");

    assertThat(client.take(3)).containsExactly("<gap reset>", "seen", "live");
    assertThat(resume(start(combination), lostCursor).take(3))
        .containsExactly("<gap reset>", "seen", "live");
  }

  @Test
  void aRestartThatLosesNothingIsNoGap() throws Exception {
    useOwnRedis();
    TestClient client = clientWithOneMessage();
    redis.call("SAVE");

    redis.crashAndRestart();
    redis.add(room, "live");

    assertThat(client.next()).isEqualTo("live");
  }

  /**
   * Returns a client that has received one message. Another connection adds the message, since a
   * fault could otherwise lose the publish's reply and cause an error frame.
   */
  private TestClient clientWithOneMessage() throws Exception {
    TestClient client = join(start(combination));
    redis.add(room, "seen");
    assertThat(client.next()).isEqualTo("seen");
    return client;
  }
}
