package dev.fanoutbench.testbed.ledger;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes the evidence of a made-up run in one room. Message {@code n} is due at {@code n} seconds.
 */
final class Story {
  final Schedule schedule;
  private final PublishLog publishes;
  private final List<ClientLog> clients = new ArrayList<>();
  private final List<Incident> incidents = new ArrayList<>();
  private final Map<Integer, StreamContent> streams = new HashMap<>();
  private final Map<Integer, Outcome> outcomes = new HashMap<>();

  Story(int messages) {
    schedule =
        Schedule.of(
            new Traffic(1, 0, 1, 1, Traffic.Arrivals.CONSTANT, 1, Duration.ofSeconds(messages)), 0);
    publishes = new PublishLog(schedule);
  }

  static long at(double seconds) {
    return Math.round(seconds * 1e9);
  }

  Story publish(Outcome outcome, int... messages) {
    IntStream.of(messages).forEach(message -> outcomes.put(message, outcome));
    return this;
  }

  /** If it endangers data, the streams could not be read at the time. */
  Story fault(double from, double to, boolean endangersData) {
    Census none = new Census(0, Map.of());
    incidents.add(
        new Incident(
            "fault",
            at(from),
            at(to),
            Optional.of(new Incident.DataRisk(none, none)).filter(risk -> endangersData)));
    return this;
  }

  /** Empties a stream that trimming had left these messages. */
  Story flush(double time, int... held) {
    Census before =
        new Census(
            at(time),
            Map.of(0, new StreamContent(List.of(RoaringBitmap.bitmapOf(held)), held[0] > 0)));
    Census after =
        new Census(at(time), Map.of(0, new StreamContent(List.of(new RoaringBitmap()), false)));
    incidents.add(
        new Incident(
            "flush", at(time), at(time), Optional.of(new Incident.DataRisk(before, after))));
    return this;
  }

  Story streamHolds(boolean trimmed, int... messages) {
    streams.put(0, new StreamContent(List.of(RoaringBitmap.bitmapOf(messages)), trimmed));
    return this;
  }

  /**
   * A client's life: a number is a message, {@code -} a disconnect, {@code +} a fresh connection,
   * {@code >} a resume, and a word a gap. Each takes an optional {@code @seconds}.
   */
  Story client(String life) {
    ClientLog log = new ClientLog(clients.size(), 0, schedule);
    clients.add(log);
    log.connected("node", false, -1);
    long now = 0;
    for (String step : life.split(" ", -1)) {
      String[] parts = step.split("@", -1);
      boolean isMessage = parts[0].matches("\\d+");
      now =
          Math.max(
              now,
              parts.length > 1
                  ? at(Double.parseDouble(parts[1]))
                  : isMessage ? at(Integer.parseInt(parts[0]) + 0.001) : now);
      switch (isMessage ? "message" : parts[0]) {
        case "message" -> log.arrived(0, Integer.parseInt(parts[0]), now);
        case "-" -> log.disconnected(now);
        case "+", ">" -> log.connected("node", parts[0].equals(">"), now);
        default -> log.gap(parts[0], now);
      }
    }
    return this;
  }

  Ledger check() {
    schedule.forEach(
        (track, n) ->
            publishes.settle(
                track, n, outcomes.getOrDefault(n, Outcome.ACKNOWLEDGED), at(n + 0.001)));
    return Ledger.check(
        new Evidence(
            schedule,
            Deal.WHOLE,
            List.of("room"),
            publishes,
            clients.stream().map(ClientLog::testimony).toList(),
            incidents,
            streams,
            0));
  }
}
