package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.delivery.NaiveModel.Message;
import dev.fanoutbench.checker.delivery.SimulatedRun.Disturbance;
import dev.fanoutbench.checker.delivery.SimulatedRun.Episode;
import dev.fanoutbench.checker.delivery.SimulatedRun.Gaps;
import dev.fanoutbench.checker.delivery.SimulatedRun.Resume;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LossCause;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Simulates a {@link SimulatedRun}, with a stream and a server for each client. It produces the
 * history that the harness would record, and the true cause of each loss.
 */
final class Simulation {
  static final int TICKS = 150;

  /** The milliseconds into a tick at which each thing happens. */
  private static final int STORED = 1;

  private static final int DELIVERED = 5;
  private static final int FLUSHED = 35;
  private static final int READ_BEFORE = 45;
  private static final int DISTURBED = 50;
  private static final int READ_AFTER = 90;

  /**
   * Why a message was lost.
   *
   * @param connected whether it was due while the client was connected, with no resume after it
   * @param announced whether a resume or a gap marks the moment at which it was skipped
   * @param settledNanos when it was certain to be lost
   * @param fault null if the harness knows of none
   */
  record Truth(
      LossCause cause, boolean connected, boolean announced, long settledNanos, String fault) {}

  final Schedule schedule;
  final List<Client> clients = new ArrayList<>();
  final List<FaultEvent> faults = new ArrayList<>();
  private final SimulatedRun run;

  Simulation(SimulatedRun run) {
    this.run = run;
    schedule =
        Schedule.of(
            new TrafficShape(
                1,
                0,
                run.publishers(),
                10,
                TrafficShape.Arrivals.CONSTANT,
                1,
                Duration.ofNanos(at(TICKS, 0))),
            0);
    for (int tick : run.flushes()) {
      var risk =
          new FaultEvent.DataRisk(
              new RetentionSnapshot(at(tick, FLUSHED - 1), Map.of(0, content(tick, FLUSHED - 1))),
              new RetentionSnapshot(at(tick, FLUSHED), Map.of(0, content(tick, FLUSHED))));
      faults.add(
          new FaultEvent("flush " + tick, at(tick, FLUSHED), at(tick, FLUSHED), Optional.of(risk)));
    }
    run.clients().forEach(plan -> clients.add(new Client(clients.size(), plan)));
  }

  static long at(int tick, int millis) {
    return (tick * 100L + millis) * 1_000_000;
  }

  Message message(int tick) {
    return new Message(tick % run.publishers(), tick / run.publishers());
  }

  RunHistory history() {
    PublishLog publishes = new PublishLog(schedule);
    TrimLog trims = new TrimLog();
    for (int tick = 0; tick < TICKS; tick++) {
      Message due = message(tick);
      publishes.settle(due.track(), due.sequence(), PublishOutcome.ACKNOWLEDGED, at(tick, STORED));
      for (int millis :
          tick % run.readEvery() == 0 ? List.of(READ_BEFORE, READ_AFTER) : List.<Integer>of()) {
        int oldest = oldest(tick, millis);
        Message entry = oldest > tick ? new Message(TrimLog.EMPTY, 0) : message(oldest);
        trims.add(0, entry.track(), entry.sequence(), at(tick, millis), at(tick, millis + 1));
      }
    }
    return new RunHistory(
        schedule,
        Subscriptions.roundRobin(1, schedule.rooms()),
        ShardAssignment.UNSHARDED,
        List.of("room"),
        publishes,
        clients.stream().map(client -> client.log.history()).toList(),
        faults,
        Map.of(0, content(TICKS - 1, READ_AFTER)),
        trims,
        0);
  }

  /** Returns the first message after the latest flush. */
  private int firstUnflushed(int tick, int millis) {
    return run.flushes().stream()
        .filter(flush -> at(flush, FLUSHED) <= at(tick, millis))
        .reduce(0, (first, flush) -> Math.max(first, flush + 1));
  }

  private int oldest(int tick, int millis) {
    return Math.max(firstUnflushed(tick, millis), tick + 1 - run.retention());
  }

  /** Returns the flush, if any, that removes a message before trimming does. */
  private Optional<Integer> flushOf(int message) {
    return run.flushes().stream()
        .filter(flush -> flush >= message && flush < message + run.retention())
        .min(Integer::compare);
  }

  private StreamContent content(int tick, int millis) {
    List<RoaringBitmap> held = Stream.generate(RoaringBitmap::new).limit(run.publishers()).toList();
    IntStream.rangeClosed(oldest(tick, millis), tick)
        .mapToObj(this::message)
        .forEach(entry -> held.get(entry.track()).add(entry.sequence()));
    return new StreamContent(held, oldest(tick, millis) > firstUnflushed(tick, millis));
  }

  /** One client and its server. Messages are numbered by their tick. */
  final class Client {
    final List<Message> arrivals = new ArrayList<>();
    final Map<Integer, Truth> lost = new TreeMap<>();
    int reconnects;

    private final int number;
    private final SimulatedRun.Client plan;
    private final ClientLog log;
    private int tick = -1;
    private int next;
    private int resumedTick = -1;
    private String fault;

    Client(int number, SimulatedRun.Client plan) {
      this.number = number;
      this.plan = plan;
      log = new ClientLog(number, 0, schedule);
      log.connected("node", false, -1);
      for (Episode episode : plan.episodes()) {
        if (tick + episode.calmTicks() + 2 * episode.ticks() + 3 < TICKS) {
          flow(episode.calmTicks());
          play(episode);
        }
      }
      flow(TICKS - 1 - tick);
    }

    private void play(Episode episode) {
      int ticks = episode.ticks();
      boolean lagsFirst = episode.disturbance() == Disturbance.STALLED_THEN_AWAY;
      long fromNanos = at(lagsFirst ? tick + ticks : tick, DISTURBED);
      fault = episode.injected() ? "fault " + number + " at " + tick : null;
      switch (episode.disturbance()) {
        case AWAY -> away(ticks, true);
        case AWAY_TWICE -> {
          away(ticks, false);
          away(ticks, true);
        }
        case AWAY_THEN_STALLED -> {
          away(ticks, plan.resume() != Resume.REPLAYED);
          if (next <= tick) {
            read(DISTURBED, 1);
          } else {
            flow(1);
          }
          tick += ticks;
        }
        case STALLED -> tick += ticks;
        case STALLED_THEN_AWAY -> {
          tick += ticks;
          away(1, true);
        }
        case DISCARDED -> discard(ticks);
      }
      read(DISTURBED, TICKS);
      if (fault != null) {
        BitSet only = new BitSet();
        only.set(number);
        faults.add(
            new FaultEvent(
                fault,
                fromNanos,
                at(tick, DISTURBED),
                Optional.empty(),
                FaultEvent.Scope.ofClients(only)));
      }
    }

    private void flow(int ticks) {
      for (int i = 0; i < ticks; i++) {
        tick++;
        read(DELIVERED, TICKS);
      }
    }

    /** Discards messages. The client sees each as skipped only when the next one arrives. */
    private void discard(int ticks) {
      tick += ticks + 1;
      for (; next < tick; next++) {
        lose(
            next < oldest(tick, DELIVERED) ? removalCause() : LossCause.CONNECTED,
            true,
            false,
            DELIVERED);
      }
      read(DELIVERED, TICKS);
    }

    /**
     * Disconnects and reconnects the client. {@code served} is false if the new connection breaks
     * before the server acts.
     */
    private void away(int ticks, boolean served) {
      int leftTick = tick;
      log.disconnected(at(tick, DISTURBED));
      tick += ticks;
      log.connected("node", plan.resume() != Resume.NONE, at(tick, DISTURBED));
      reconnects++;
      if (plan.resume() == Resume.NONE) {
        for (; next < leftTick; next++) {
          boolean gone = next < oldest(tick, DISTURBED);
          lose(gone ? removalCause() : LossCause.CONNECTED, true, false, DISTURBED);
        }
        for (; next <= tick; next++) {
          lost.put(next, new Truth(LossCause.AWAY, false, true, at(leftTick, DISTURBED), fault));
        }
        return;
      }
      resumedTick = tick;
      if (served && plan.gaps() == Gaps.AT_EVERY_RESUME) {
        gap("notice", DISTURBED);
      }
      if (served && plan.resume() == Resume.IGNORED) {
        read(DISTURBED, 0);
        for (; next <= tick; next++) {
          lose(LossCause.SEAM, false, true, DISTURBED);
        }
      }
    }

    /** Reads the stream from the server's position, and sends at most {@code count} entries. */
    private void read(int millis, int count) {
      boolean tells = plan.gaps() != Gaps.NEVER;
      if (next < oldest(tick, millis) && tells) {
        gap(flushOf(oldest(tick, millis) - 1).isPresent() ? "reset" : "trimmed", millis);
      }
      for (; next < oldest(tick, millis); next++) {
        lose(removalCause(), next > resumedTick, tells || tick == resumedTick, millis);
      }
      for (int sent = 0; sent < count && next <= tick; sent++, next++) {
        Message entry = message(next);
        log.arrived(entry.track(), entry.sequence(), at(tick, millis));
        arrivals.add(entry);
      }
    }

    private LossCause removalCause() {
      return flushOf(next).isPresent() ? LossCause.REDIS : LossCause.TRIMMED;
    }

    private void lose(LossCause cause, boolean connected, boolean announced, int millis) {
      String by = cause == LossCause.REDIS ? "flush " + flushOf(next).orElseThrow() : fault;
      lost.put(next, new Truth(cause, connected, announced, at(tick, millis), by));
    }

    private void gap(String reason, int millis) {
      log.gap(reason, at(tick, millis));
      arrivals.add(NaiveModel.GAP);
    }
  }
}
