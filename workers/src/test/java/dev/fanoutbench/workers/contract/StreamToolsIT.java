package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.stream.StreamEntry;
import dev.fanoutbench.workers.tools.AlarmThresholds;
import dev.fanoutbench.workers.tools.AlarmThresholds.Gauge;
import dev.fanoutbench.workers.tools.IdRange;
import dev.fanoutbench.workers.tools.MemoryEstimate;
import dev.fanoutbench.workers.tools.PlannedChange;
import dev.fanoutbench.workers.tools.ReplayPlanner;
import dev.fanoutbench.workers.tools.StreamHealth;
import dev.fanoutbench.workers.tools.StreamInspector;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The classes behind the inspect, replay and size commands, on each server. */
@ParameterizedClass
@MethodSource("dev.fanoutbench.workers.contract.WorkerOutageIT#serversOfTheTier")
class StreamToolsIT extends QueueFixture {
  private static final IdRange ALL = IdRange.parse(null, null, Instant.EPOCH);

  @Parameter ServerSpec server;
  private RoutingSession session;

  @BeforeEach
  void connect() throws Exception {
    redis = closing(TestRedis.start(server));
    session = closing(closing(RedisDriver.JEDIS.connect(redis.url())).session());
  }

  private StreamHealth.Group group(Duration deadAfter) {
    return new StreamInspector(session, key, deadAfter).inspect().orElseThrow().groups().get(0);
  }

  private StreamHealth inspect() {
    return new StreamInspector(session, key, NEVER).inspect().orElseThrow();
  }

  /** Reconnects as a user who may run every command that the ACL rules do not remove. */
  private void connectAsUserWith(Object... rules) throws Exception {
    redis.call("ACL", "SETUSER", "limited", "reset", "on", ">secret", "+@all", List.of(rules));
    String url = redis.url().replace("://", "://limited:secret@");
    session = closing(closing(RedisDriver.JEDIS.connect(url)).session());
  }

  /** Waits for background freeing, which would otherwise lower the next measurement. */
  private void awaitLazyFreeing() {
    eventually().until(() -> redis.server().info("lazyfree_pending_objects").equals("0"));
  }

  private void assumeXnack() {
    assumeFalse(redis.call("COMMAND", "INFO", "XNACK").at(0).isNil(), "XNACK came with Redis 8.8");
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
  void inspectCountsAndFindsTheLongestIdleEntryAtAnyPosition() {
    fill(1200, 1);
    redis.call("XGROUP", "CREATE", key, GROUP, 0);
    String last = abandon("silent", "x").get(0);
    redis.call("XCLAIM", key, GROUP, "silent", 0, last, "IDLE", 60_000);
    redis.call("XDEL", key, add("a", "deleted", "b").get(1));
    String changes = redis.server().info("rdb_changes_since_last_save");

    StreamHealth.Group group = group(NEVER);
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
  void inspectDistinguishesTrimmedAcknowledgedPendingAndUnreadEntries() {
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
  void entriesDeletedAfterTheirAckDoNotCountAsTrimmedUnread() {
    add("before");
    redis.call("XTRIM", key, "MAXLEN", 0);
    String id = abandon("w", "1").get(0);
    redis.call("XACK", key, GROUP, id);
    redis.call("XDEL", key, id);
    add("2");

    assertThat(group(NEVER)).extracting("lag", "trimmedUnread").containsExactly(1L, 0L);
  }

  @ParameterizedTest
  @ValueSource(strings = {"SILENT", "FAIL", "FATAL"})
  void anEntryThatXnackReleasedIsPastAnyIdleThreshold(String mode) {
    assumeXnack();
    fill(1200, 1);
    redis.call("XGROUP", "CREATE", key, GROUP, 0);
    String released = abandon("w", "released", "held").get(0);
    AlarmThresholds anHour = new AlarmThresholds(Map.of(Gauge.IDLE_MS, NEVER.toMillis()), false);
    assertThat(anHour.alarms(inspect())).isEmpty();

    redis.call("XNACK", key, GROUP, mode, "IDS", 1, released);

    assertThat(group(NEVER).oldestIdle())
        .extracting("id", "consumer", "idleMs")
        .containsExactly(released, null, null);
    assertThat(anHour.alarms(inspect())).extracting("kind").containsExactly("idle-ms");
    redis.call("XCLAIM", key, GROUP, "other", 0, released);
    assertThat(anHour.alarms(inspect())).isEmpty();
  }

  @Test
  void aWorkerTakesUpWhatXnackReleasedAndDeadLettersWhatItMarkedFatal() throws Exception {
    assumeXnack();
    List<String> ids = abandon("other", "SILENT", "FAIL", "FATAL", "held");
    redis.call("XNACK", key, GROUP, "SILENT", "IDS", 1, ids.get(0));
    redis.call("XNACK", key, GROUP, "FAIL", "IDS", 1, ids.get(1));
    redis.call("XNACK", key, GROUP, "FATAL", "IDS", 1, ids.get(2));

    closing(worker(this::recordJob).start());

    eventually().until(() -> pending() == 1);
    assertThat(done).containsExactly("SILENT", "FAIL");
    assertThat(deadLetters())
        .singleElement()
        .extracting(letter -> letter.text("dead:error").orElseThrow())
        .isEqualTo("a consumer released it with XNACK FATAL");
  }

  @ParameterizedTest
  @CsvSource({"-memory", "-memory|usage"})
  void inspectWorksWithoutTheMemoryCommandAndABytesThresholdThenAlarms(String rule)
      throws Exception {
    abandon("w", "1");
    connectAsUserWith("~*", rule, "-info", "-config", "-@scripting", "-@write");

    StreamHealth found = inspect();

    assertThat(found).extracting("length", "bytes", "deadLetters").containsExactly(1L, null, 0L);
    assertThat(found.notes()).singleElement().asString().startsWith("memory is unknown: NOPERM");
    assertThat(new AlarmThresholds(Map.of(Gauge.PENDING, 1L), true).alarms(found)).isEmpty();
    assertThat(new AlarmThresholds(Map.of(Gauge.BYTES, Long.MAX_VALUE), false).alarms(found))
        .extracting("kind")
        .containsExactly("bytes");
  }

  @Test
  void deadLettersThatTheUserMayNotReadAreUnknown() throws Exception {
    add("1");
    connectAsUserWith("~" + key);

    StreamHealth found = inspect();

    assertThat(found.deadLetters()).isNull();
    assertThat(found.bytes()).isPositive();
    assertThat(new AlarmThresholds(Map.of(Gauge.DEAD_LETTERS, 5L), false).alarms(found))
        .extracting("kind")
        .containsExactly("dead-letters");
  }

  @Test
  void sizeSaysWhatItCouldNotMeasureAndLeavesNoKey() throws Exception {
    record Case(String rules, boolean estimated, boolean allocated, int notes) {}
    long measured = MemoryEstimate.measure(session, 1000, Duration.ofSeconds(1), 500).bytes();
    for (Case each :
        List.of(
            new Case("~* -config -unlink -del", false, true, 0),
            new Case("~* -memory", true, true, 1),
            new Case("~* -info", false, false, 1),
            new Case("~* -copy", false, false, 1),
            new Case("~* -eval", false, false, 1),
            new Case("~* -memory -info -config", true, false, 2),
            new Case("~* -expire", true, false, 1),
            new Case("~* -xadd", true, false, 1),
            new Case("~orders", true, false, 1))) {
      connectAsUserWith((Object[]) each.rules.split(" "));
      awaitLazyFreeing();

      MemoryEstimate estimate = MemoryEstimate.measure(session, 1000, Duration.ofSeconds(1), 500);

      assertThat(
              new Case(
                  each.rules,
                  estimate.estimated(),
                  estimate.allocatedBytes() != null,
                  estimate.notes().size()))
          .isEqualTo(each);
      assertThat(estimate.bytes()).as(each.rules).isCloseTo(measured, withinPercentage(20));
      assertThat(redis.call("DBSIZE").number()).as(each.rules).isZero();
    }
  }

  @Test
  void theCalculatedSizeIsWithinATenthOfTheMeasuredOne() throws Exception {
    RoutingSession unrestricted = session;
    connectAsUserWith("~orders");
    for (int payload : new int[] {1, 20, 100, 500, 1400, 2100, 5000, 70_000, 1 << 20}) {
      Duration hour = Duration.ofHours(1);
      awaitLazyFreeing();
      assertThat(MemoryEstimate.measure(session, 50, hour, payload).bytes())
          .as("%d bytes", payload)
          .isCloseTo(
              MemoryEstimate.measure(unrestricted, 50, hour, payload).allocatedBytes(),
              withinPercentage(10));
    }
  }

  @Test
  void aRangeIsReadWholeAndEndsThoughTheStreamGrows() {
    fill(1000, 10);

    assertThat(
            ALL.read(session, key)
                .filter(entry -> !add("more").isEmpty())
                .map(StreamEntry::id)
                .toList())
        .hasSize(1000)
        .doesNotHaveDuplicates();
  }

  @Test
  void aRewindDeliversAgainFromAnEntryAndNeverSkips() throws Exception {
    closing(worker(this::recordJob).start());
    IdRange fromSecond = IdRange.parse(add("1", "2", "3").get(1), null, Instant.EPOCH);
    awaitDone("1", "2", "3");
    ReplayPlanner replay = new ReplayPlanner(session, key);

    assertThatThrownBy(
            () -> replay.rewind(GROUP, IdRange.parse("9999999999999", null, Instant.EPOCH)))
        .hasMessageContaining("would skip entries");
    assertThat(replay.rewind(GROUP, fromSecond).action().getAsLong()).isEqualTo(2);
    awaitDone("1", "2", "3", "2", "3");
  }

  @Test
  void aRequeuedJobKeepsItsKeyAndGoesOnlyToTheGroupThatDeadLetteredIt() throws Exception {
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
      PlannedChange change = new ReplayPlanner(session, key).requeue(Optional.empty(), ALL);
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
    MemoryEstimate estimate =
        MemoryEstimate.measure(session, entries, Duration.ofSeconds(1), payload);
    assertThat(redis.call("DBSIZE").number()).isZero();
    awaitLazyFreeing();
    long before = Long.parseLong(redis.server().info("used_memory"));
    fill(entries, payload);

    assertThat(estimate.maxlen()).isEqualTo(entries);
    assertThat(estimate.allocatedBytes())
        .isCloseTo(
            Long.parseLong(redis.server().info("used_memory")) - before, withinPercentage(10));
    assertThat(estimate.memoryUsageBytes())
        .isCloseTo(redis.call("MEMORY", "USAGE", key, "SAMPLES", 0).number(), withinPercentage(10));
  }
}
