package dev.fanoutbench.bench.macro;

import static dev.fanoutbench.checker.plan.TrafficShape.Arrivals.CONSTANT;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.fanoutbench.checker.delivery.CheckResult;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ReconnectPolicy;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.publish.SocketPublishers;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.run.LocalLoadGenerator;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.LongStream;

/**
 * Compares the load generator's latencies with those of {@link ExternalMeter}, and measures its
 * cost. They take turns on one node, with 1,000 clients in a room that is published to through the
 * node.
 */
public final class GeneratorCheck {
  private static final int CLIENTS = 1000;
  private static final int PAYLOAD_BYTES = 128;
  private static final int PAIRS = 5;
  private static final Duration WARM_UP = Duration.ofSeconds(ExternalMeter.SECONDS_OF_WARM_UP);
  private static final Duration LENGTH = WARM_UP.plusSeconds(ExternalMeter.SECONDS_MEASURED);

  /** One run of the generator. CPU and allocation are those of the whole process. */
  private record Sample(
      LatencyPercentiles latency,
      double framesPerCpuSecond,
      double bytesPerFrame,
      boolean warned,
      boolean lost) {}

  private GeneratorCheck() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try (ServerLauncher launcher = ServerLauncher.onTwoCores()) {
      ServerProcess node = launcher.start("pubsub", List.of());
      ExternalMeter meter = new ExternalMeter(launcher.workspace, CLIENTS, 1, 1);
      for (int i = 0; i < 3; i++) {
        var unused = generate(node, 2000);
      }
      for (int rate : List.of(20, 1000, 4000, 8000)) {
        List<Sample> samples = new ArrayList<>();
        List<ExternalMeter.Measurement> measurements = new ArrayList<>();
        List<ExternalMeter.Measurement> controls = new ArrayList<>();
        for (int pair = 0; pair < PAIRS; pair++) {
          controls.add(meter.measure(node, rate));
          samples.add(generate(node, rate));
          measurements.add(meter.measure(node, rate));
        }
        System.out.printf(
            "%,5d messages/s: p50 %s; p99 %s; %,.0f frames per CPU second, %.1f bytes allocated per frame; %d of %d runs had a warning, and %d lost frames%n",
            rate,
            against(
                median(samples, each -> each.latency.p50()),
                median(measurements, ExternalMeter.Measurement::p50Ms),
                median(controls, ExternalMeter.Measurement::p50Ms)),
            against(
                median(samples, each -> each.latency.p99()),
                median(measurements, ExternalMeter.Measurement::p99Ms),
                median(controls, ExternalMeter.Measurement::p99Ms)),
            median(samples, Sample::framesPerCpuSecond),
            median(samples, Sample::bytesPerFrame),
            samples.stream().filter(Sample::warned).count(),
            PAIRS,
            samples.stream().filter(Sample::lost).count());
      }
    }
  }

  private static Sample generate(ServerProcess node, int rate)
      throws IOException, InterruptedException {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), node.port());
    NodeEndpoint endpoint = new NodeEndpoint(node.name(), address, room -> false);
    LoadContext context =
        new LoadContext(
            List.of(UUID.randomUUID().toString()),
            Subscriptions.roundRobin(CLIENTS, 1),
            Duration.ofSeconds(2),
            () -> List.of(endpoint),
            ClientConfig.BUILT_IN,
            new ReconnectPolicy(Duration.ofSeconds(1), 0, 1, Duration.ofSeconds(1), false),
            ShardAssignment.Slice.ALL,
            new Marker(rate, PAYLOAD_BYTES),
            new RunContext(
                Schedule.of(new TrafficShape(1, 0, 1, rate, CONSTANT, 1, LENGTH), 0),
                new RunClock(),
                new RunWarnings()));
    try (LoadGenerator load =
        new LocalLoadGenerator(
            context,
            new SocketPublishers(context, PublishConfig.BUILT_IN, 0),
            CLIENTS,
            0,
            WARM_UP,
            0,
            Path.of(""))) {
      load.awaitSubscribed();
      load.awaitOpeningProbes();
      load.start();
      long nanosBefore = cpuNanos();
      long bytesBefore = allocatedBytes();
      load.publishSchedule();
      double frames = (double) context.schedule().messagesInRoom(0) * CLIENTS;
      double framesPerCpuSecond = 1e9 * frames / (cpuNanos() - nanosBefore);
      double bytesPerFrame = (allocatedBytes() - bytesBefore) / frames;
      load.settle();
      load.awaitClosingProbes(Duration.ofSeconds(1));
      LoadGenerator.Logs logs = load.stop();
      RunHistory history =
          new RunHistory(
              context.schedule(),
              Subscriptions.roundRobin(1, context.schedule().rooms()),
              ShardAssignment.UNSHARDED,
              context.rooms(),
              logs.publishes(),
              logs.clients(),
              List.of(),
              Map.of(),
              new TrimLog(),
              0);
      boolean lost = (double) CheckResult.check(history).totals().received() < frames;
      boolean warned = !context.diagnostics().warnings().isEmpty();
      // The node disconnects the clients of a generator that is far behind.
      if (lost && !warned) {
        throw new IOException("messages were lost without a warning at " + rate + " a second");
      }
      var latency = LatencyPercentiles.of(logs.latencies().total(LatencyLog.Phase.values()));
      return new Sample(latency, framesPerCpuSecond, bytesPerFrame, warned, lost);
    } finally {
      node.awaitIdle();
    }
  }

  private static long cpuNanos() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
  }

  private static long allocatedBytes() {
    ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    return LongStream.of(threads.getThreadAllocatedBytes(threads.getAllThreadIds())).sum();
  }

  private static <T> double median(List<T> all, Function<T, Double> figure) {
    return SideBySide.median(all.stream().map(figure).toList());
  }

  /** Formats a comparison. The control is a second run of the meter, and shows the noise. */
  private static String against(double generatorMs, double meterMs, double controlMs) {
    double difference = 100 * (generatorMs / meterMs - 1);
    return "%.1f ms against the meter's %.1f (%+.0f%%; control %+.0f%%)"
        .formatted(generatorMs, meterMs, difference, 100 * (controlMs / meterMs - 1));
  }
}
