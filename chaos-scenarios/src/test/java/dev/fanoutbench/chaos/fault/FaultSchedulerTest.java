package dev.fanoutbench.chaos.fault;

import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultEvent.Scope;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The timing of faults, on virtual time, in a run that publishes for 60 s. */
class FaultSchedulerTest {
  private static final Schedule SCHEDULE =
      Schedule.of(
          new TrafficShape(1, 0, 1, 1, TrafficShape.Arrivals.CONSTANT, 1, ofSeconds(60)), 1);

  private final RunWarnings diagnostics = new RunWarnings();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private Duration warmup = Duration.ZERO;
  private long seed = 1;
  private RunClock clock;
  private List<FaultEvent> events;

  @Test
  void faultsBeginAfterTheWarmUpAndAreReportedInOrderOfTheirStart() throws Exception {
    warmup = ofSeconds(5);

    assertThat(
            injectAll(
                at(30, lasting("last", 1)),
                at(10, lasting("inner", 2)),
                at(0, lasting("outer", 20))))
        .containsExactly("outer 5-25", "inner 15-17", "last 35-36");
    assertThat(diagnostics.warnings()).isEmpty();
  }

  @Test
  void theRunIsCalmOnlyFromTheEndOfTheLastOverlappingFault() throws Exception {
    injectAll(at(10, lasting("first", 10)), at(15, lasting("second", 10)));

    assertThat(clock.faults()).isEqualTo(new RunClock.Faults(2, 2));
    assertThat(clock.isCalmSince(ofSeconds(25).toNanos() - 1)).isFalse();
    assertThat(clock.isCalmSince(ofSeconds(25).toNanos())).isTrue();
  }

  @Test
  void turnsAreSpreadEvenly() throws Exception {
    assertThat(injectAll(at(10, staggered(30, 1, 1, 1))))
        .containsExactly("turn 10-11", "turn 20-21", "turn 30-31");
  }

  @Test
  void aTurnWaitsForTheOneBeforeAndLaterTurnsKeepTheirTime() throws Exception {
    assertThat(injectAll(at(10, staggered(30, 15, 1, 1))))
        .containsExactly("turn 10-25", "turn 25-26", "turn 30-31");
  }

  @Test
  void aDelayCountsFromTheScheduledTimeSoRepeatsDoNotDrift() throws Exception {
    Fault repeated =
        context -> {
          lasting("first", 3).inject(context);
          context.postpone(ofSeconds(10));
          lasting("second", 3).inject(context);
        };

    assertThat(injectAll(at(10, repeated))).containsExactly("first 10-13", "second 20-23");
  }

  @Test
  void aFaultHealsWhenPublishingEnds() throws Exception {
    Fault endless =
        context ->
            context.inject(
                "cut",
                Scope.ALL,
                () ->
                    context.hold(
                        Duration.ofHours(1), List.of(() -> notes.add("healed at " + now()))));

    assertThat(injectAll(at(50, endless))).containsExactly("cut 50-60");
    assertThat(notes).containsExactly("healed at 60");
    assertThat(diagnostics.valid()).isTrue();
  }

  @Test
  void aFaultMayLingerPastTheEndOfPublishing() throws Exception {
    Fault lingering =
        context -> context.inject("down", Scope.ALL, () -> context.sleep(ofSeconds(30)));

    assertThat(injectAll(at(50, lingering))).containsExactly("down 50-80");
  }

  @Test
  void aTurnThatComesTooLateDoesNotFireAndInvalidatesTheRun() throws Exception {
    assertThat(injectAll(at(50, staggered(0, 20, 20)))).containsExactly("turn 50-60");

    assertThat(diagnostics.valid()).isFalse();
    assertThat(diagnostics.warnings())
        .singleElement()
        .asString()
        .startsWith("\"turn\" was not injected");
  }

  @Test
  void aFaultThatIsScheduledAfterTheEndDoesNotProlongTheRun() throws Exception {
    assertThat(injectAll(at(3600, lasting("late", 1)))).isEmpty();

    assertThat(now()).isEqualTo(60);
    assertThat(diagnostics.valid()).isFalse();
  }

  @Test
  void aFaultThatFailsInvalidatesTheRunAndStopsNoOther() throws Exception {
    Fault failing =
        context ->
            context.inject(
                "broken",
                Scope.ALL,
                () -> {
                  throw new IOException("no such process");
                });

    assertThat(injectAll(at(10, failing), at(20, lasting("next", 1))))
        .containsExactly("broken 10-10", "next 20-21");
    assertThat(diagnostics.valid()).isFalse();
    assertThat(diagnostics.warnings())
        .containsExactly("kill-node (test.yaml:1) failed: no such process");
    assertThat(clock.faults()).isEqualTo(new RunClock.Faults(2, 2));
  }

  @Test
  void eachFaultOnRedisDataLiesBetweenTwoSnapshots() throws Exception {
    Fault flush = context -> context.injectWithDataRisk("flush", () -> context.hold(ofSeconds(5)));

    assertThat(injectAll(at(10, flush), at(20, flush)))
        .containsExactly("flush 10-15", "flush 20-25");
    assertThat(events)
        .allSatisfy(
            event -> {
              FaultEvent.DataRisk risk = event.dataRisk().orElseThrow();
              assertThat(risk.before().atNanos()).isEqualTo(event.fromNanos());
              assertThat(risk.after().atNanos()).isEqualTo(event.toNanos());
            });
  }

  @Test
  void theSeedDecidesWhatEachFaultDraws() throws Exception {
    Fault drawing = context -> lasting("drew " + context.random().nextLong(), 1).inject(context);
    List<List<String>> runs = new ArrayList<>();
    for (long each : List.of(1L, 1L, 2L)) {
      seed = each;
      runs.add(injectAll(at(10, drawing), at(20, drawing)));
    }

    assertThat(runs.get(0)).hasSize(2).isEqualTo(runs.get(1)).isNotEqualTo(runs.get(2));
  }

  private static ScheduledFault at(int second, Fault fault) {
    return new ScheduledFault("test.yaml:1", "kill-node", ofSeconds(second), fault);
  }

  private static Fault lasting(String description, int seconds) {
    return context ->
        context.inject(description, Scope.ALL, () -> context.hold(ofSeconds(seconds)));
  }

  private static Fault staggered(int overSeconds, Integer... secondsPerTurn) {
    return context ->
        context.forEachStaggered(
            List.of(secondsPerTurn),
            ofSeconds(overSeconds),
            seconds -> lasting("turn", seconds).inject(context));
  }

  /** Injects the faults, and returns each event as its description and its span in seconds. */
  private List<String> injectAll(ScheduledFault... faults) throws InterruptedException {
    VirtualTime time = new VirtualTime(faults.length);
    clock = new RunClock(time);
    SystemUnderTest system =
        new SystemUnderTest(
            null,
            null,
            null,
            new RunContext(SCHEDULE, clock, diagnostics),
            null,
            new IneffectiveFaultDetector(diagnostics),
            () -> new RetentionSnapshot(clock.nowNanos(), Map.of()),
            Optional.empty(),
            Optional.empty());
    List<ScheduledFault> tracked = Stream.of(faults).map(fault -> on(time, fault)).toList();
    clock.start();
    try (FaultScheduler scheduler = new FaultScheduler(tracked, system, warmup, seed)) {
      events = scheduler.finish();
    }
    return events.stream()
        .map(
            event ->
                "%s %d-%d"
                    .formatted(
                        event.description(),
                        NANOSECONDS.toSeconds(event.fromNanos()),
                        NANOSECONDS.toSeconds(event.toNanos())))
        .toList();
  }

  private static ScheduledFault on(VirtualTime time, ScheduledFault scheduled) {
    Fault fault =
        context -> {
          try {
            scheduled.fault().inject(context);
          } finally {
            time.threadDone();
          }
        };
    return new ScheduledFault(scheduled.place(), scheduled.name(), scheduled.at(), fault);
  }

  private long now() {
    return NANOSECONDS.toSeconds(clock.nowNanos());
  }
}
