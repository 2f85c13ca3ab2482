package dev.fanoutbench.testbed.jobs;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import dev.fanoutbench.workers.tools.AlarmThresholds;
import dev.fanoutbench.workers.tools.StreamHealth;
import dev.fanoutbench.workers.tools.StreamInspector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ScheduledExecutorService;

/** Inspects the streams twice a second after warm-up, as an operator's alarm would. */
public final class AlarmMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration DEAD_AFTER = Duration.ofMinutes(1);

  private final RedisObserver redis;
  private final List<String> streams;
  private final AlarmThresholds thresholds;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-alarms");
  private final Set<String> raised = new TreeSet<>();
  private OptionalLong firstBytes = OptionalLong.empty();

  public AlarmMonitor(RedisObserver redis, List<String> streams, long maxPending) {
    this.redis = redis;
    this.streams = streams;
    this.thresholds =
        new AlarmThresholds(
            Map.of(
                AlarmThresholds.Gauge.PENDING, maxPending, AlarmThresholds.Gauge.DEAD_LETTERS, 0L),
            /* failIfTrimmed= */ true);
  }

  public void start(Duration warmup) {
    var unused =
        thread.scheduleWithFixedDelay(
            Threads.reportingFailures(this::inspectIfReachable),
            warmup.toNanos(),
            INTERVAL.toNanos(),
            NANOSECONDS);
  }

  /** Inspects the streams once more, and returns the totals. Throws {@link RedisFailure}. */
  public synchronized JobStatistics.Streams finish() {
    thread.shutdown();
    List<StreamHealth> last = inspectStreams();
    return new JobStatistics.Streams(
        last.stream()
            .flatMap(stream -> stream.groups().stream())
            .mapToLong(StreamHealth.Group::pending)
            .sum(),
        bytes(last) - firstBytes.orElseThrow(),
        List.copyOf(raised));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void inspectIfReachable() {
    try {
      var unused = inspectStreams();
    } catch (RedisFailure underAFault) {
      // Only the final inspection must succeed; it fails the run if it does not.
    }
  }

  private synchronized List<StreamHealth> inspectStreams() {
    List<StreamHealth> found =
        streams.stream()
            .flatMap(
                key ->
                    redis
                        .read(
                            key, session -> new StreamInspector(session, key, DEAD_AFTER).inspect())
                        .stream())
            .toList();
    found.forEach(stream -> thresholds.alarms(stream).forEach(alarm -> raised.add(alarm.kind())));
    firstBytes = OptionalLong.of(firstBytes.orElse(bytes(found)));
    return found;
  }

  private static long bytes(List<StreamHealth> streams) {
    return streams.stream().mapToLong(AlarmMonitor::bytes).sum();
  }

  /** Returns a stream's size. Throws if it is unknown, since a run's result needs the growth. */
  private static long bytes(StreamHealth stream) {
    Long bytes = stream.bytes();
    if (bytes == null) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, String.join("; ", stream.notes()));
    }
    return bytes;
  }
}
