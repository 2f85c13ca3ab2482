package dev.fanoutbench.experiments.plan;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.DoubleFunction;

/**
 * What happened in the part of a run that has one cause of loss.
 *
 * @param replayed the deliveries that a client got after it had been away
 * @param absences the length in seconds of each subscription's absences, in rising order
 * @param redisCores the mean over the phase; NaN if Redis was not sampled
 */
record Phase(
    double seconds,
    long lost,
    long lostSilently,
    long replayed,
    List<Double> absences,
    double redisCores) {
  /** Messages in flight when a fault begins belong to that fault. */
  private static final double LEAD_MS = 500;

  /** Splits a run at the start of its drops and of its deploy. */
  static Map<Cause, Phase> allOf(RunResult run, ResultFolder folder) throws IOException {
    NavigableMap<Double, Collector> byStart = new TreeMap<>();
    Map<Cause, Collector> byCause = new EnumMap<>(Cause.class);
    byCause.put(Cause.NO_FAULT, new Collector(PlanScenarios.WARMUP.toMillis()));
    byStart.put(Double.NEGATIVE_INFINITY, requireNonNull(byCause.get(Cause.NO_FAULT)));
    for (FaultRecord fault : run.faults()) {
      Cause cause = fault.fault().startsWith("stop ") ? Cause.DEPLOYS : Cause.DROPS;
      Collector phase = byCause.computeIfAbsent(cause, any -> new Collector(fault.atMs()));
      phase.toMs = Math.max(phase.toMs, fault.endMs());
      byStart.putIfAbsent(phase.fromMs - LEAD_MS, phase);
    }
    requireNonNull(byCause.get(Cause.NO_FAULT)).toMs =
        run.faults().stream().mapToDouble(FaultRecord::atMs).min().orElse(run.lengthMs());
    DoubleFunction<Collector> at = ms -> byStart.floorEntry(ms).getValue();
    folder.readHistory(
        run,
        client -> {
          client.ranges().forEach(range -> at.apply(range.toMs()).add(range));
          List<History.Connection> connections = client.connections();
          for (int i = 1; i < connections.size(); i++) {
            double leftMs = requireNonNull(connections.get(i - 1).toMs());
            at.apply(leftMs).absences.add((connections.get(i).fromMs() - leftMs) / 1e3);
          }
        });
    Map<Cause, Phase> phases = new EnumMap<>(Cause.class);
    byCause.forEach((cause, phase) -> phases.put(cause, phase.finish(run)));
    return phases;
  }

  double meanAbsence() {
    return absences.stream().mapToDouble(Double::doubleValue).average().orElse(0);
  }

  double medianAbsence() {
    return absences.isEmpty() ? 0 : absences.get(absences.size() / 2);
  }

  private static final class Collector {
    final double fromMs;
    final List<Double> absences = new ArrayList<>();
    double toMs;
    long lost;
    long lostSilently;
    long replayed;

    Collector(double fromMs) {
      this.fromMs = fromMs;
    }

    void add(History.Range range) {
      long count = range.last() - range.first() + 1L;
      lostSilently += range.fate() == History.Fate.LOST_SILENTLY ? count : 0;
      lost += range.cause() != null ? count : 0;
      replayed += range.fate() == History.Fate.REPLAYED ? count : 0;
    }

    Phase finish(RunResult run) {
      List<ResourceSample> samples =
          run.samples().stream()
              .filter(
                  each -> each.redisCpuMs() != null && each.atMs() >= fromMs && each.atMs() <= toMs)
              .toList();
      double cores = Double.NaN;
      if (samples.size() > 1) {
        ResourceSample first = samples.get(0);
        ResourceSample last = samples.get(samples.size() - 1);
        cores =
            (requireNonNull(last.redisCpuMs()) - requireNonNull(first.redisCpuMs()))
                / (last.atMs() - first.atMs());
      }
      return new Phase(
          (toMs - fromMs) / 1e3,
          lost,
          lostSilently,
          replayed,
          absences.stream().sorted().toList(),
          cores);
    }
  }
}
