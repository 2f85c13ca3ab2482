package dev.fanoutbench.checker.delivery;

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
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Builds the history of a synthetic run in one room. Message {@code n} is due at {@code n} seconds,
 * unless the room is given a longer interval.
 */
public final class HistoryBuilder {
  public final Schedule schedule;
  private final PublishLog publishes;
  private final List<ClientLog> clients = new ArrayList<>();
  private final List<FaultEvent> faults = new ArrayList<>();
  private final Map<Integer, StreamContent> streams = new HashMap<>();
  private final Map<Integer, PublishOutcome> outcomes = new HashMap<>();

  private final int intervalSeconds;

  public HistoryBuilder(int messages) {
    this(messages, 1);
  }

  HistoryBuilder(int messages, int intervalSeconds) {
    this.intervalSeconds = intervalSeconds;
    schedule =
        Schedule.of(
            new TrafficShape(
                1,
                0,
                1,
                1.0 / intervalSeconds,
                TrafficShape.Arrivals.CONSTANT,
                1,
                Duration.ofSeconds((long) messages * intervalSeconds)),
            0);
    publishes = new PublishLog(schedule);
  }

  public static long at(double seconds) {
    return Math.round(seconds * 1e9);
  }

  HistoryBuilder publish(PublishOutcome outcome, int... messages) {
    IntStream.of(messages).forEach(message -> outcomes.put(message, outcome));
    return this;
  }

  /**
   * Adds a fault. If it endangers data, its snapshots of the streams are empty, as if unreadable.
   */
  HistoryBuilder fault(double from, double to, boolean endangersData) {
    RetentionSnapshot none = new RetentionSnapshot(0, Map.of());
    faults.add(
        new FaultEvent(
            "fault",
            at(from),
            at(to),
            Optional.of(new FaultEvent.DataRisk(none, none)).filter(risk -> endangersData)));
    return this;
  }

  /** Adds a flush of the stream, which holds these messages after trimming. */
  HistoryBuilder flush(double time, int... held) {
    RetentionSnapshot before =
        new RetentionSnapshot(
            at(time),
            Map.of(0, new StreamContent(List.of(RoaringBitmap.bitmapOf(held)), held[0] > 0)));
    RetentionSnapshot after =
        new RetentionSnapshot(
            at(time), Map.of(0, new StreamContent(List.of(new RoaringBitmap()), false)));
    faults.add(
        new FaultEvent(
            "flush", at(time), at(time), Optional.of(new FaultEvent.DataRisk(before, after))));
    return this;
  }

  HistoryBuilder streamHolds(boolean trimmed, int... messages) {
    streams.put(0, new StreamContent(List.of(RoaringBitmap.bitmapOf(messages)), trimmed));
    return this;
  }

  /**
   * Adds a client from its events: a number is a message, {@code -} a disconnect, {@code +} a fresh
   * connection, {@code >} a resume, and a word a gap. Each takes an optional {@code @seconds}.
   */
  HistoryBuilder client(String events) {
    ClientLog log = new ClientLog(clients.size(), 0, schedule);
    clients.add(log);
    log.connected("node", false, -1);
    long now = 0;
    for (String step : events.split(" ", -1)) {
      String[] parts = step.split("@", -1);
      boolean isMessage = parts[0].matches("\\d+");
      now =
          Math.max(
              now,
              parts.length > 1
                  ? at(Double.parseDouble(parts[1]))
                  : isMessage ? at(Integer.parseInt(parts[0]) * intervalSeconds + 0.001) : now);
      switch (isMessage ? "message" : parts[0]) {
        case "message" -> log.arrived(0, Integer.parseInt(parts[0]), now);
        case "-" -> log.disconnected(now);
        case "+", ">" -> log.connected("node", parts[0].equals(">"), now);
        default -> log.gap(parts[0], now);
      }
    }
    return this;
  }

  CheckResult check() {
    schedule.forEach(
        (track, n) ->
            publishes.settle(
                track,
                n,
                outcomes.getOrDefault(n, PublishOutcome.ACKNOWLEDGED),
                at(n * intervalSeconds + 0.001)));
    return CheckResult.check(
        new RunHistory(
            schedule,
            Subscriptions.roundRobin(1, schedule.rooms()),
            ShardAssignment.UNSHARDED,
            List.of("room"),
            publishes,
            clients.stream().map(ClientLog::history).toList(),
            faults,
            streams,
            new TrimLog(),
            0));
  }
}
