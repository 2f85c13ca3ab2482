package dev.fanoutbench.jobs;

import static dev.fanoutbench.contract.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.contract.TestRedis;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.process.Drivers;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.testbed.redis.ServerSpec;
import dev.fanoutbench.workers.stream.Entry;
import dev.fanoutbench.workers.tools.Bounds;
import dev.fanoutbench.workers.tools.Change;
import dev.fanoutbench.workers.tools.Inspection;
import dev.fanoutbench.workers.tools.Inspector;
import dev.fanoutbench.workers.tools.Replay;
import dev.fanoutbench.workers.tools.Sizing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What stands behind inspect, replay and size, on each server. */
@ParameterizedClass
@MethodSource("dev.fanoutbench.jobs.WorkerOutageTest#servers")
class StreamToolsTest extends QueueFixture {
  private static final Bounds ALL = Bounds.parse(null, null, Instant.EPOCH);

  @Parameter ServerSpec server;
  private Session session;

  @BeforeEach
  void connect() throws Exception {
    redis = closing(TestRedis.start(server));
    session = closing(closing(Drivers.connect(redis.url(), Driver.JEDIS)).session());
  }

  private Inspection.Group group(Duration deadAfter) {
    return new Inspector(session, key, deadAfter).inspect().orElseThrow().groups().get(0);
  }

  private void fill(int entries, int bytes) {
    for (int first = 0; first < entries; first += 1000) {
      session
          .exchange(
              Collections.nCopies(
                  Math.min(1000, entries - first),
                  Command.on(key, "XADD", key, "*", "data", "y".repeat(bytes))))
          .forEach(Reply::check);
    }
  }

  @Test
  void inspectCountsAndFindsTheIdlestEntryWhereverItStands() {
    fill(1200, 1);
    redis.call("XGROUP", "CREATE", key, GROUP, 0);
    String last = abandon("silent", "x").get(0);
    redis.call("XCLAIM", key, GROUP, "silent", 0, last, "IDLE", 60_000);
    redis.call("XDEL", key, add("a", "deleted", "b").get(1));
    String changes = redis.server().info("rdb_changes_since_last_save");

    Inspection.Group group = group(NEVER);
    assertThat(group)
        .extracting(
            "pending", "lag", "consumers", "deadConsumers", "trimmedUnread", "trimmedPending")
        .containsExactly(1201L, 2L, 1, List.of(), 0L, false);
    assertThat(group.oldestIdle())
        .extracting("id", "consumer", "deliveries")
        .containsExactly(last, "silent", 2L);
    eventually().until(() -> group(Duration.ZERO).deadConsumers().equals(List.of("silent")));
    assertThat(redis.server().info("rdb_changes_since_last_save")).isEqualTo(changes);
  }

  @Test
  void inspectTellsTrimmingOfWhatWasDoneFromTrimmingPastAGroup() {
    redis.call("XACK", key, GROUP, abandon("w", "1", "2").get(0));
    add("3", "4", "5");

    redis.call("XTRIM", key, "MAXLEN", 4);
    assertThat(group(NEVER))
        .extracting("lag", "trimmedUnread", "trimmedPending")
        .containsExactly(3L, 0L, false);
    redis.call("XTRIM", key, "MAXLEN", 3);
    assertThat(group(NEVER))
        .extracting("lag", "trimmedUnread", "trimmedPending")
        .containsExactly(3L, 0L, true);
    redis.call("XTRIM", key, "MAXLEN", 1);
    assertThat(group(NEVER)).extracting("lag", "trimmedUnread").containsExactly(1L, 2L);
    redis.call("XTRIM", key, "MAXLEN", 0);
    assertThat(group(NEVER)).extracting("lag", "trimmedUnread").containsExactly(0L, 3L);
  }

  @Test
  void aGroupThatDeletesWhatItHasDoneIsNotPassedByTrimming() {
    add("before");
    redis.call("XTRIM", key, "MAXLEN", 0);
    String id = abandon("w", "1").get(0);
    redis.call("XACK", key, GROUP, id);
    redis.call("XDEL", key, id);
    add("2");

    assertThat(group(NEVER)).extracting("lag", "trimmedUnread").containsExactly(1L, 0L);
  }

  @Test
  void aRangeIsReadWholeAndEndsThoughTheStreamGrows() {
    fill(1000, 10);

    assertThat(
            ALL.read(session, key).filter(entry -> !add("more").isEmpty()).map(Entry::id).toList())
        .hasSize(1000)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRewindDeliversAgainFromAnEntryAndNeverSkips() throws Exception {
    closing(worker(this::note).start());
    Bounds fromSecond = Bounds.parse(add("1", "2", "3").get(1), null, Instant.EPOCH);
    awaitDone("1", "2", "3");
    Replay replay = new Replay(session, key);

    assertThatThrownBy(
            () -> replay.rewind(GROUP, Bounds.parse("9999999999999", null, Instant.EPOCH)))
        .hasMessageContaining("would skip entries");
    assertThat(replay.rewind(GROUP, fromSecond).action().getAsLong()).isEqualTo(2);
    awaitDone("1", "2", "3", "2", "3");
  }

  @Test
  void aRequeuedJobKeepsItsKeyAndGoesOnlyToTheGroupThatGaveItUp() throws Exception {
    List<String> audited = new CopyOnWriteArrayList<>();
    closing(worker(queue(), "audit", job -> audited.add(job.data())).start());
    closing(
        worker(
                job -> {
                  done.add(job.key());
                  assertThat(done).hasSizeGreaterThan(2);
                })
            .maxDeliveries(1)
            .start());
    String jobKey = key + "/" + add("x").get(0);
    for (int round = 0; round < 2; round++) {
      eventually().until(() -> deadLetters().size() == 1);
      Change change = new Replay(session, key).requeue(Optional.empty(), ALL);
      assertThat(deadLetters()).hasSize(1);
      assertThat(change.action().getAsLong()).isEqualTo(1);
    }

    awaitDone(jobKey, jobKey, jobKey);
    add("next");
    eventually().untilAsserted(() -> assertThat(audited).containsExactly("x", "next"));
    assertThat(deadLetters()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"200000, 20", "60000, 500", "6000, 5000"})
  void sizeIsWithinATenthOfAStreamThatIsReallyFilled(int entries, int payload) {
    Sizing sizing = Sizing.measure(session, entries, Duration.ofSeconds(1), payload);
    assertThat(redis.call("DBSIZE").number()).isZero();
    eventually().until(() -> redis.server().info("lazyfree_pending_objects").equals("0"));
    long before = Long.parseLong(redis.server().info("used_memory"));
    fill(entries, payload);

    assertThat(sizing.maxlen()).isEqualTo(entries);
    assertThat(sizing.allocatedBytes())
        .isCloseTo(
            Long.parseLong(redis.server().info("used_memory")) - before, withinPercentage(10));
    assertThat(sizing.bytes())
        .isCloseTo(redis.call("MEMORY", "USAGE", key, "SAMPLES", 0).number(), withinPercentage(10));
  }
}
