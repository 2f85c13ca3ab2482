package dev.fanoutbench.experiments;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.reports.result.Capacity;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.testbed.process.Cores;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** One run of a search for capacity, and what it says. */
record Probe(Variant variant, Run run, LatencyLog latencies, Duration maxP99) {
  private static final double USED_UP = 0.85;

  /** Why the rate did not hold. */
  Optional<String> flaw() {
    if (run.totals().lost() > 0) {
      return Optional.of("lost messages");
    }
    if (run.published().failed() + unaccepted() > 0) {
      return Optional.of("refused publishes");
    }
    if (run.latencyMs().p99() > maxP99Ms()) {
      return Optional.of("p99 too high");
    }
    if (backlogGrows()) {
      return Optional.of("backlog grew");
    }
    return run.valid() ? Optional.empty() : Optional.of("not valid");
  }

  double rate() {
    return variant.values().get(LoadSection.RATE);
  }

  Capacity.Point point() {
    double deliveriesPerSecond =
        rate()
            * run.totals().owed()
            / Math.max(
                1,
                run.published().acknowledged()
                    + run.published().unknown()
                    - run.published().unknownUnseen());
    ToDoubleFunction<Cores.Party> perMillion =
        party -> Math.round(1e10 * coresUsed(party) / Math.max(1, deliveriesPerSecond)) / 10.0;
    return new Capacity.Point(
        rate(),
        Math.rint(deliveriesPerSecond),
        millis(TopSection.DURATION) / 1e3,
        run.latencyMs().p50(),
        run.latencyMs().p99(),
        flaw().orElse(null),
        run.samples().get(0).nodesCpuMs() == null
            ? null
            : perMillion.applyAsDouble(Cores.Party.NODE),
        run.samples().get(0).redisCpuMs() == null
            ? null
            : perMillion.applyAsDouble(Cores.Party.REDIS),
        perMillion.applyAsDouble(Cores.Party.GENERATOR),
        run.folder());
  }

  /** What was used up. The generator comes first, since nothing else can be trusted once it is. */
  Capacity.Limit limit(Cores cores) {
    boolean late = run.generator().scheduleLagMs().p99() > maxP99Ms() / 2;
    if (late
        || run.generator().busyShare() >= USED_UP
        || loadOnCoresOf(Cores.Party.GENERATOR, cores) >= USED_UP) {
      return Capacity.Limit.GENERATOR;
    }
    // Redis runs its commands on one thread, and a node serves a socket on one.
    double redis = Math.max(coresUsed(Cores.Party.REDIS), loadOnCoresOf(Cores.Party.REDIS, cores));
    double node =
        Math.max(
            Math.min(USED_UP, coresUsed(Cores.Party.NODE)), loadOnCoresOf(Cores.Party.NODE, cores));
    if (Math.max(redis, node) < USED_UP) {
      return Capacity.Limit.NOTHING;
    }
    boolean redisLeads =
        redis == node ? coresUsed(Cores.Party.REDIS) > coresUsed(Cores.Party.NODE) : redis > node;
    return redisLeads ? Capacity.Limit.REDIS : Capacity.Limit.NODE;
  }

  /** With a server that never acknowledges, a publish counts if a client saw it. */
  private long unaccepted() {
    Published published = run.published();
    return published.acknowledged() == 0 ? published.unknownUnseen() : published.unknown();
  }

  /** A queue that grows shows as a median that rises, long before it breaks a short run's p99. */
  private boolean backlogGrows() {
    int from = (int) Math.ceil(millis(TopSection.WARMUP) / 1e3);
    int to = (int) ((millis(TopSection.WARMUP) + millis(TopSection.DURATION)) / 1e3);
    int third = Math.max(1, (to - from) / 3);
    return medianMs(to - third, to) - medianMs(from, from + third) > maxP99Ms() / 4;
  }

  private double medianMs(int fromSecond, int toSecond) {
    Histogram nanos = LatencyLog.newHistogram();
    IntStream.range(fromSecond, toSecond)
        .forEach(second -> nanos.add(latencies.in(second, LatencyLog.Phase.values())));
    return Latency.of(nanos).p50();
  }

  /** How busy a party's cores were, with each party's work spread evenly over its own. */
  private double loadOnCoresOf(Cores.Party party, Cores cores) {
    double used = 0;
    for (Cores.Party other : Cores.Party.values()) {
      long shared = cores.of(other).stream().filter(cores.of(party)::contains).count();
      used += coresUsed(other) * shared / cores.of(other).size();
    }
    return used / cores.of(party).size();
  }

  /** CPU time per time, after warm-up. */
  private double coresUsed(Cores.Party party) {
    double fromMs = millis(TopSection.WARMUP);
    double toMs = fromMs + millis(TopSection.DURATION);
    List<Sample> within =
        run.samples().stream()
            .filter(sample -> sample.atMs() >= fromMs && sample.atMs() <= toMs)
            .toList();
    List<Sample> samples = within.size() < 2 ? run.samples() : within;
    Sample first = samples.get(0);
    Sample last = samples.get(samples.size() - 1);
    return (cpuMs(last, party) - cpuMs(first, party)) / Math.max(1, last.atMs() - first.atMs());
  }

  private static double cpuMs(Sample sample, Cores.Party party) {
    return switch (party) {
      case NODE -> requireNonNullElse(sample.nodesCpuMs(), 0.0);
      case REDIS -> requireNonNullElse(sample.redisCpuMs(), 0.0);
      case GENERATOR -> sample.generatorCpuMs();
    };
  }

  private double millis(Setting<Duration> setting) {
    return variant.values().get(setting).toNanos() / 1e6;
  }

  private double maxP99Ms() {
    return maxP99.toNanos() / 1e6;
  }
}
