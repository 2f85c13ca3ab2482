package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Population;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * One client that moves between two rooms, on a clock of the test. Each room gets 100 messages a
 * second.
 */
class RoomMoverTest implements RoomMover.Client, RunClock.TimeSource {
  private static final Marker MARKER = new Marker(1, 64);
  private static final Duration LENGTH = Duration.ofSeconds(20);
  private static final long STEP_NANOS = MILLISECONDS.toNanos(5);

  private final ClientLogArchive archive = new ClientLogArchive();
  private final Schedule schedule =
      Schedule.of(new TrafficShape(2, 0, 1, 200, TrafficShape.Arrivals.CONSTANT, 1, LENGTH), 0);
  private final Subscriptions subscriptions =
      Subscriptions.of(
          new Population(1, 2, 1, 0, Optional.of(Duration.ofSeconds(4)), Optional.empty()),
          LENGTH.toNanos(),
          3);

  /** The rooms that the server has the client in, and the messages that it has yet to deliver. */
  private final Map<Membership, Deque<Long>> queues = new LinkedHashMap<>();

  private ClientRecorder recorder;
  private final RunWarnings warnings = new RunWarnings();
  private boolean answers = true;
  private boolean confirms = true;
  private long nowNanos;
  private long withheld;

  RoomMoverTest() throws IOException {}

  @AfterEach
  void closeArchive() {
    archive.close();
  }

  @Test
  void messagesThatAreLaterThanTheQuietTimeAreNotLostAtALeave() throws IOException {
    Tally totals = play(Duration.ofMillis(700), (room, dueNanos) -> false);
    assertThat(totals.lost()).isZero();
    assertThat(totals.unexpected()).isZero();
    assertThat(totals.owed()).isGreaterThan(1500);
    assertThat(warnings.warnings()).isEmpty();
  }

  @Test
  void theFirstAndLastMessagesOfEachStayAreCountedExactly() throws IOException {
    long edgeNanos = MILLISECONDS.toNanos(50);
    Tally totals =
        play(
            Duration.ofMillis(20),
            (room, dueNanos) -> {
              Stay stay = room.log.stay();
              return stay.owes(dueNanos)
                  && (dueNanos - edgeNanos < stay.owedFromNanos()
                      || dueNanos >= stay.owedToNanos() - edgeNanos);
            });
    assertThat(totals.lost()).isEqualTo(withheld).isGreaterThanOrEqualTo(20);
    assertThat(totals.unexpected()).isZero();
  }

  @Test
  void withoutConfirmationsAServerHasTheQuietTimeToActOnAJoin() throws IOException {
    confirms = false;
    assertThat(play(Duration.ZERO, (room, dueNanos) -> isJustAfterJoin(room, dueNanos, 150)).lost())
        .isZero();
    assertThat(withheld).isPositive();
  }

  @Test
  void butNoLonger() throws IOException {
    confirms = false;
    assertThat(play(Duration.ZERO, (room, dueNanos) -> isJustAfterJoin(room, dueNanos, 900)).lost())
        .isPositive()
        .isLessThan(withheld);
  }

  @Test
  void aServerThatConfirmsNoJoinMakesTheRunInvalid() throws IOException {
    answers = false;
    play(Duration.ZERO, (room, dueNanos) -> !room.subscribed);
    assertThat(warnings.valid()).isFalse();
  }

  @Override
  public void join(Membership room) {
    recorder.joinRequested(room, nowNanos);
    if (answers || nowNanos == 0) {
      recorder.subscribed(room, "node", false, confirms, nowNanos);
    }
    queues.put(room, new ArrayDeque<>());
  }

  @Override
  public boolean leave(Membership room) {
    queues.remove(room);
    return false;
  }

  @Override
  public void giveUp(String reason) {
    throw new AssertionError(reason);
  }

  @Override
  public long nanoTime() {
    return nowNanos;
  }

  @Override
  public void parkNanos(long nanos) {}

  private static boolean isJustAfterJoin(Membership room, long dueNanos, long millis) {
    return room.plan.joinNanos() > 0
        && dueNanos - room.plan.joinNanos() < MILLISECONDS.toNanos(millis);
  }

  private Tally play(Duration latency, BiPredicate<Membership, Long> withholds) throws IOException {
    RunClock clock = new RunClock(this);
    var context =
        new LoadContext(
            List.of("a", "b"),
            subscriptions,
            Duration.ofMillis(200),
            List::of,
            ClientConfig.BUILT_IN,
            new ReconnectPolicy(Duration.ZERO, 0, 1, Duration.ZERO, false),
            ShardAssignment.Slice.ALL,
            MARKER,
            new RunContext(schedule, clock, warnings));
    recorder =
        new ClientRecorder(
            context,
            0,
            archive::addSegment,
            new OrderGraph(schedule),
            new LatencyRecorder(clock, 0, archive));
    RoomMover mover = new RoomMover(context, recorder, this);
    recorder.active().forEach(this::join);
    clock.start();
    PublishLog publishes = new PublishLog(schedule);
    schedule.forEach(
        (track, sequence) -> {
          nowNanos = schedule.dueNanos(track, sequence);
          mover.tick(nowNanos);
          publishes.settle(track, sequence, PublishOutcome.ACKNOWLEDGED, nowNanos);
          queues.forEach(
              (room, queue) -> {
                if (room.plan.room() == track && withholds.test(room, nowNanos)) {
                  withheld++;
                } else if (room.plan.room() == track) {
                  queue.add((long) sequence);
                }
              });
          deliver(latency);
        });
    nowNanos += latency.toNanos() + STEP_NANOS;
    deliver(latency);
    SlowJoinCheck joins = new SlowJoinCheck(context);
    joins.report(List.of(joins.examine(recorder)));
    return CheckResult.check(
            new RunHistory(
                schedule,
                subscriptions,
                ShardAssignment.UNSHARDED,
                context.rooms(),
                publishes,
                archive.histories(recorder.histories()),
                List.of(),
                Map.of(),
                new TrimLog(),
                0))
        .totals();
  }

  private void deliver(Duration latency) {
    queues.forEach(
        (room, queue) -> {
          int track = room.plan.room();
          while (!queue.isEmpty()
              && schedule.dueNanos(track, queue.element().intValue()) + latency.toNanos()
                  <= nowNanos) {
            byte[] text = MARKER.payload(track, queue.remove().intValue()).getBytes(UTF_8);
            int at = MARKER.indexIn(text, 0, text.length);
            recorder.arrived(
                room, MARKER.find(text, at, text.length), text, 0, at, text.length, nowNanos);
          }
        });
  }
}
