package dev.fanoutbench.testbed.ledger;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.testbed.ledger.NaiveModel.Message;
import dev.fanoutbench.testbed.ledger.World.Episode;
import dev.fanoutbench.testbed.ledger.World.Gaps;
import dev.fanoutbench.testbed.ledger.World.Resume;
import dev.fanoutbench.testbed.ledger.World.Trouble;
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
 * Plays a {@link World}: a stream, and a server for each client. It writes the evidence that the
 * harness would have, and knows the truth about each loss.
 */
final class Simulation {
  static final int TICKS = 150;

  /** The milliseconds into a tick at which each thing happens. */
  private static final int STORED = 1;

  private static final int DELIVERED = 5;
  private static final int FLUSHED = 35;
  private static final int READ_BEFORE = 45;
  private static final int TROUBLED = 50;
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
      Cause cause, boolean connected, boolean announced, long settledNanos, String fault) {}

  final Schedule schedule;
  final List<Client> clients = new ArrayList<>();
  final List<Incident> incidents = new ArrayList<>();
  private final World world;

  Simulation(World world) {
    this.world = world;
    schedule =
        Schedule.of(
            new Traffic(
                1,
                0,
                world.publishers(),
                10,
                Traffic.Arrivals.CONSTANT,
                1,
                Duration.ofNanos(at(TICKS, 0))),
            0);
    for (int tick : world.flushes()) {
      var risk =
          new Incident.DataRisk(
              new Census(at(tick, FLUSHED - 1), Map.of(0, content(tick, FLUSHED - 1))),
              new Census(at(tick, FLUSHED), Map.of(0, content(tick, FLUSHED))));
      incidents.add(
          new Incident("flush " + tick, at(tick, FLUSHED), at(tick, FLUSHED), Optional.of(risk)));
    }
    world.clients().forEach(plan -> clients.add(new Client(clients.size(), plan)));
  }

  static long at(int tick, int millis) {
    return (tick * 100L + millis) * 1_000_000;
  }

  Message message(int tick) {
    return new Message(tick % world.publishers(), tick / world.publishers());
  }

  Evidence evidence() {
    PublishLog publishes = new PublishLog(schedule);
    TrimLog trims = new TrimLog();
    for (int tick = 0; tick < TICKS; tick++) {
      Message due = message(tick);
      publishes.settle(due.track(), due.sequence(), Outcome.ACKNOWLEDGED, at(tick, STORED));
      for (int millis :
          tick % world.readEvery() == 0 ? List.of(READ_BEFORE, READ_AFTER) : List.<Integer>of()) {
        int oldest = oldest(tick, millis);
        Message entry = oldest > tick ? new Message(TrimLog.EMPTY, 0) : message(oldest);
        trims.add(0, entry.track(), entry.sequence(), at(tick, millis), at(tick, millis + 1));
      }
    }
    return new Evidence(
        schedule,
        Deal.WHOLE,
        List.of("room"),
        publishes,
        clients.stream().map(client -> client.log.testimony()).toList(),
        incidents,
        Map.of(0, content(TICKS - 1, READ_AFTER)),
        trims,
        0);
  }

  /** The first message that the last flush so far has spared. */
  private int firstUnflushed(int tick, int millis) {
    return world.flushes().stream()
        .filter(flush -> at(flush, FLUSHED) <= at(tick, millis))
        .reduce(0, (first, flush) -> Math.max(first, flush + 1));
  }

  private int oldest(int tick, int millis) {
    return Math.max(firstUnflushed(tick, millis), tick + 1 - world.retention());
  }

  /** The flush that takes a message before trimming does. */
  private Optional<Integer> flushOf(int message) {
    return world.flushes().stream()
        .filter(flush -> flush >= message && flush < message + world.retention())
        .min(Integer::compare);
  }

  private StreamContent content(int tick, int millis) {
    List<RoaringBitmap> held =
        Stream.generate(RoaringBitmap::new).limit(world.publishers()).toList();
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
    private final World.Client plan;
    private final ClientLog log;
    private int tick = -1;
    private int next;
    private int resumedTick = -1;
    private String fault;

    Client(int number, World.Client plan) {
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
      boolean lagsFirst = episode.trouble() == Trouble.STALLED_THEN_AWAY;
      long fromNanos = at(lagsFirst ? tick + ticks : tick, TROUBLED);
      fault = episode.injected() ? "fault " + number + " at " + tick : null;
      switch (episode.trouble()) {
        case AWAY -> away(ticks, true);
        case AWAY_TWICE -> {
          away(ticks, false);
          away(ticks, true);
        }
        case AWAY_THEN_STALLED -> {
          away(ticks, plan.resume() != Resume.REPLAYED);
          if (next <= tick) {
            read(TROUBLED, 1);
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
      read(TROUBLED, TICKS);
      if (fault != null) {
        BitSet only = new BitSet();
        only.set(number);
        incidents.add(
            new Incident(
                fault,
                fromNanos,
                at(tick, TROUBLED),
                Optional.empty(),
                Incident.Scope.ofClients(only)));
      }
    }

    private void flow(int ticks) {
      for (int i = 0; i < ticks; i++) {
        tick++;
        read(DELIVERED, TICKS);
      }
    }

    /** To an observer, a message is skipped when the next one comes. */
    private void discard(int ticks) {
      tick += ticks + 1;
      for (; next < tick; next++) {
        lose(next < oldest(tick, DELIVERED) ? whyGone() : Cause.CONNECTED, true, false, DELIVERED);
      }
      read(DELIVERED, TICKS);
    }

    /** {@code served} unless the next connection breaks before the server has done anything. */
    private void away(int ticks, boolean served) {
      int leftTick = tick;
      log.disconnected(at(tick, TROUBLED));
      tick += ticks;
      log.connected("node", plan.resume() != Resume.NONE, at(tick, TROUBLED));
      reconnects++;
      if (plan.resume() == Resume.NONE) {
        for (; next < leftTick; next++) {
          boolean gone = next < oldest(tick, TROUBLED);
          lose(gone ? whyGone() : Cause.CONNECTED, true, false, TROUBLED);
        }
        for (; next <= tick; next++) {
          lost.put(next, new Truth(Cause.AWAY, false, true, at(leftTick, TROUBLED), fault));
        }
        return;
      }
      resumedTick = tick;
      if (served && plan.gaps() == Gaps.AT_EVERY_RESUME) {
        gap("notice", TROUBLED);
      }
      if (served && plan.resume() == Resume.IGNORED) {
        read(TROUBLED, 0);
        for (; next <= tick; next++) {
          lose(Cause.SEAM, false, true, TROUBLED);
        }
      }
    }

    /** The server reads the stream from its position, and sends so many entries at most. */
    private void read(int millis, int count) {
      boolean tells = plan.gaps() != Gaps.NEVER;
      if (next < oldest(tick, millis) && tells) {
        gap(flushOf(oldest(tick, millis) - 1).isPresent() ? "reset" : "trimmed", millis);
      }
      for (; next < oldest(tick, millis); next++) {
        lose(whyGone(), next > resumedTick, tells || tick == resumedTick, millis);
      }
      for (int sent = 0; sent < count && next <= tick; sent++, next++) {
        Message entry = message(next);
        log.arrived(entry.track(), entry.sequence(), at(tick, millis));
        arrivals.add(entry);
      }
    }

    private Cause whyGone() {
      return flushOf(next).isPresent() ? Cause.REDIS : Cause.TRIMMED;
    }

    private void lose(Cause cause, boolean connected, boolean announced, int millis) {
      String by = cause == Cause.REDIS ? "flush " + flushOf(next).orElseThrow() : fault;
      lost.put(next, new Truth(cause, connected, announced, at(tick, millis), by));
    }

    private void gap(String reason, int millis) {
      log.gap(reason, at(tick, millis));
      arrivals.add(NaiveModel.GAP);
    }
  }
}
