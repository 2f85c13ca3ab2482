package dev.fanoutbench.testbed.jobs;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.testbed.watch.RedisView;
import dev.fanoutbench.workers.tools.Inspection;
import dev.fanoutbench.workers.tools.Inspector;
import dev.fanoutbench.workers.tools.Thresholds;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ScheduledExecutorService;

/** Inspects the streams twice a second after warm-up, as an operator's alarm would. */
public final class Alarms implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(500);
  private static final Duration DEAD_AFTER = Duration.ofMinutes(1);

  private final RedisView redis;
  private final List<String> streams;
  private final Thresholds thresholds;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-alarms");
  private final Set<String> raised = new TreeSet<>();
  private OptionalLong firstBytes = OptionalLong.empty();

  public Alarms(RedisView redis, List<String> streams, long maxPending) {
    this.redis = redis;
    this.streams = streams;
    this.thresholds =
        new Thresholds(
            Map.of(Thresholds.Gauge.PENDING, maxPending, Thresholds.Gauge.DEAD_LETTERS, 0L),
            /* failIfTrimmed= */ true);
  }

  public void start(Duration warmup) {
    var unused =
        thread.scheduleWithFixedDelay(
            Threads.loud(this::lookIfReachable), warmup.toNanos(), INTERVAL.toNanos(), NANOSECONDS);
  }

  /** Takes a last look. Throws {@link RedisFailure}. */
  public synchronized Jobs.Streams finish() {
    thread.shutdown();
    List<Inspection> last = look();
    return new Jobs.Streams(
        last.stream()
            .flatMap(stream -> stream.groups().stream())
            .mapToLong(Inspection.Group::pending)
            .sum(),
        bytes(last) - firstBytes.orElseThrow(),
        List.copyOf(raised));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void lookIfReachable() {
    try {
      var unused = look();
    } catch (RedisFailure underAFault) {
      // The last look must succeed, and fails the run if it does not.
    }
  }

  private synchronized List<Inspection> look() {
    List<Inspection> found =
        streams.stream()
            .flatMap(
                key ->
                    redis
                        .read(key, session -> new Inspector(session, key, DEAD_AFTER).inspect())
                        .stream())
            .toList();
    found.forEach(stream -> thresholds.alarms(stream).forEach(alarm -> raised.add(alarm.kind())));
    firstBytes = OptionalLong.of(firstBytes.orElse(bytes(found)));
    return found;
  }

  private static long bytes(List<Inspection> streams) {
    return streams.stream().mapToLong(Alarms::bytes).sum();
  }

  /** A run's result has the growth of its streams, so a run cannot do without this figure. */
  private static long bytes(Inspection stream) {
    Long bytes = stream.bytes();
    if (bytes == null) {
      throw new RedisFailure(RedisFailure.Kind.REJECTED, String.join("; ", stream.notes()));
    }
    return bytes;
  }
}
