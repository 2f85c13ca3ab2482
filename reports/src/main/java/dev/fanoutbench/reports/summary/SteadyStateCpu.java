package dev.fanoutbench.reports.summary;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The CPU time of the nodes or of Redis in steady state, and the deliveries made in that time.
 * Steady state is each whole second after start-up and warm-up, before the last publish, and
 * outside every fault and its recovery.
 */
record SteadyStateCpu(double cpuMs, double deliveries) {
  static final SteadyStateCpu UNKNOWN = new SteadyStateCpu(0, 0);

  /** A process that has just started or recovered is still connecting and compiling. */
  private static final double SETTLE_MS = 1000;

  private static final int MIN_SECONDS = 2;
  private static final int MIN_DELIVERIES = 1000;

  /** The CPU time must be at least this many times the counter's resolution. */
  private static final int MIN_TICKS = 5;

  /**
   * Measures one run. Returns {@link #UNKNOWN} if the counter was not sampled, or the steady state
   * was too short.
   *
   * @param arrivals the counts of timed deliveries by the second of arrival
   * @param tickMs the resolution of the counter
   */
  static SteadyStateCpu of(
      RunResult run,
      VariantSettings settings,
      Map<Integer, Long> arrivals,
      Function<ResourceSample, @Nullable Double> counter,
      double tickMs) {
    List<ResourceSample> samples = run.samples();
    double startMs = Math.max(SETTLE_MS, settings.number("warmup"));
    double endMs = settings.publishingEndMs();
    SteadyStateCpu total = UNKNOWN;
    int seconds = 0;
    int before = 0;
    for (int second = (int) Math.ceil(startMs / 1000); second + 1 <= endMs / 1000; second++) {
      double fromMs = second * 1000.0;
      before = lastIndexUpTo(samples, before, fromMs);
      int after = lastIndexUpTo(samples, before, fromMs + 1000) + 1;
      if (after >= samples.size()) {
        break;
      }
      List<ResourceSample> around = samples.subList(before, after + 1);
      double cpuMs =
          interpolate(samples.get(after - 1), samples.get(after), fromMs + 1000, counter)
              - interpolate(around.get(0), around.get(1), fromMs, counter);
      if (cpuMs >= 0
          && run.faults().stream()
              .noneMatch(
                  fault -> overlaps(fault, around.get(0).atMs(), samples.get(after).atMs()))) {
        total =
            total.plus(
                new SteadyStateCpu(
                    cpuMs, (double) arrivals.getOrDefault(second, 0L) / run.timedShare()));
        seconds++;
      }
    }
    return seconds >= MIN_SECONDS
            && total.deliveries >= MIN_DELIVERIES
            && total.cpuMs >= MIN_TICKS * tickMs
        ? total
        : UNKNOWN;
  }

  SteadyStateCpu plus(SteadyStateCpu other) {
    return new SteadyStateCpu(cpuMs + other.cpuMs, deliveries + other.deliveries);
  }

  /** Returns the CPU milliseconds per million deliveries, or NaN if unknown. */
  double msPerMillion() {
    return 1e6 * cpuMs / deliveries;
  }

  private static int lastIndexUpTo(List<ResourceSample> samples, int from, double atMs) {
    int last = from;
    while (last + 1 < samples.size() && samples.get(last + 1).atMs() <= atMs) {
      last++;
    }
    return last;
  }

  /** Interpolates the counter between two samples. Returns NaN if a value is missing. */
  private static double interpolate(
      ResourceSample earlier,
      ResourceSample later,
      double atMs,
      Function<ResourceSample, @Nullable Double> counter) {
    Double low = counter.apply(earlier);
    Double high = counter.apply(later);
    return low == null || high == null || atMs < earlier.atMs()
        ? Double.NaN
        : low + (high - low) * (atMs - earlier.atMs()) / (later.atMs() - earlier.atMs());
  }

  private static boolean overlaps(FaultRecord fault, double fromMs, double toMs) {
    Double recoveryMs = fault.recoveryMs();
    return fault.atMs() < toMs
        && (recoveryMs == null
            || fromMs < Math.max(fault.endMs(), fault.atMs() + recoveryMs) + SETTLE_MS);
  }
}
