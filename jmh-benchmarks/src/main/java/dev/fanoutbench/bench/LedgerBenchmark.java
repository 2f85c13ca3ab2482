package dev.fanoutbench.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.testbed.payload.Marker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;

/**
 * The time and allocation for a client to identify one frame, count it and record its latency.
 *
 * <p>Messages arrive in order here, which is the cheap case: each loss or duplicate costs a few
 * bytes. One client's state fits in the CPU cache, where a thousand clients' would not, and socket
 * reads are not measured.
 */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class LedgerBenchmark extends BenchmarkDefaults {
  private static final int MESSAGES = 10_000;

  private final Marker marker = new Marker(0, RoomFixture.SMALL_PAYLOAD);
  private final Schedule schedule =
      Schedule.of(
          new TrafficShape(
              1, 0, 1, MESSAGES, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
          0);
  private final List<byte[]> frames =
      IntStream.range(0, MESSAGES).mapToObj(n -> marker.payload(0, n).getBytes(UTF_8)).toList();
  private final Histogram latencies = LatencyLog.newHistogram();

  @Benchmark
  @BenchmarkMode(Mode.AverageTime)
  @OutputTimeUnit(NANOSECONDS)
  @OperationsPerInvocation(MESSAGES)
  public void count() {
    List<ClientHistory> segments = new ArrayList<>();
    ClientLog log = new ClientLog(0, 0, schedule, segments::add);
    for (byte[] frame : frames) {
      long identity = marker.find(frame, 0, frame.length);
      int sequence = Marker.sequence(identity);
      long latencyNanos = 1000L * sequence;
      if (log.arrived(
          Marker.track(identity), sequence, schedule.dueNanos(0, sequence) + latencyNanos)) {
        latencies.recordValue(latencyNanos);
      }
    }
    if (!log.isComplete()) {
      throw new IllegalStateException("the client log missed a frame");
    }
  }
}
