package dev.fanoutbench.bench.macro;

import static dev.fanoutbench.checker.history.PublishOutcome.ACKNOWLEDGED;
import static dev.fanoutbench.checker.plan.TrafficShape.Arrivals.CONSTANT;

import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Shows whether the checker's time and memory grow faster than its input. Each client misses 100
 * messages in every 10,000. The last case is a billion deliveries, in a heap of 512 MB.
 */
public final class LedgerScale {
  private static final int RATE = 1000;
  private static final int PERIOD = 10_000;
  private static final int MISSED = 100;

  private LedgerScale() {}

  public static void main(String[] arguments) {
    var unused = measure(1000, 1, PERIOD);
    System.out.println(measure(1000, 1, PERIOD));
    System.out.println(measure(10_000, 1, PERIOD));
    System.out.println(measure(1000, 10, PERIOD));
    System.out.println(measure(1000, 1, 10 * PERIOD));
    System.out.println(measure(10_000, 1, 10 * PERIOD));
  }

  private static String measure(int clients, int rooms, int messagesPerRoom) {
    long bytesBefore = liveBytes();
    long startNanos = System.nanoTime();
    Duration length = Duration.ofSeconds(messagesPerRoom / RATE);
    Schedule schedule =
        Schedule.of(new TrafficShape(rooms, 0, 1, RATE * rooms, CONSTANT, 1, length), 0);
    PublishLog publishes = allAcknowledged(schedule);
    List<ClientLog> logs =
        IntStream.range(0, clients).mapToObj(i -> new ClientLog(i, i % rooms, schedule)).toList();
    logs.forEach(log -> simulate(log, schedule));
    RunHistory history =
        new RunHistory(
            schedule,
            Subscriptions.roundRobin(1, schedule.rooms()),
            ShardAssignment.UNSHARDED,
            IntStream.range(0, rooms).mapToObj(i -> "room-" + i).toList(),
            publishes,
            logs.stream().map(ClientLog::history).toList(),
            List.of(),
            Map.of(),
            new TrimLog(),
            0);
    CheckResult checked = CheckResult.check(history);
    double seconds = (System.nanoTime() - startNanos) / 1e9;
    long bytes = liveBytes() - bytesBefore;
    if (checked.totals().lost() != checked.totals().owed() / PERIOD * MISSED) {
      throw new IllegalStateException("the checker miscounted: " + checked.totals());
    }
    return "%,6d clients, %2d rooms, %,7d messages each: %5.2f s, %5.1f MB live"
        .formatted(logs.size(), rooms, messagesPerRoom, seconds, bytes / (double) (1 << 20));
  }

  static PublishLog allAcknowledged(Schedule schedule) {
    PublishLog log = new PublishLog(schedule);
    schedule.forEach(
        (track, sequence) ->
            log.settle(track, sequence, ACKNOWLEDGED, schedule.dueNanos(track, sequence)));
    return log;
  }

  private static void simulate(ClientLog log, Schedule schedule) {
    int track = schedule.track(log.room(), 0);
    log.connected("node", false, -1);
    for (int sequence = 0; sequence < schedule.messagesIn(track); sequence++) {
      if (sequence % PERIOD == 1 + log.client() % (PERIOD / 2)) {
        log.disconnected(schedule.dueNanos(track, sequence));
        sequence += MISSED;
        log.connected("node", false, schedule.dueNanos(track, sequence));
      }
      var unused = log.arrived(track, sequence, schedule.dueNanos(track, sequence));
    }
  }

  private static long liveBytes() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
