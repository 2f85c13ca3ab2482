package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.LatencyLog.Phase;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.HdrHistogram.Histogram;

/** The runs of one variant. Counts are shown as ranges, and histograms are merged. */
record Variant(String name, List<Run> runs, Histogram steady, Histogram duringFaults) {

  static List<Variant> allOf(Result result, ResultFolder folder) throws IOException {
    Map<String, Variant> byName = new LinkedHashMap<>();
    for (Run run : result.runs()) {
      Variant variant =
          byName.computeIfAbsent(
              run.name(),
              name ->
                  new Variant(
                      name,
                      new ArrayList<>(),
                      LatencyLog.newHistogram(),
                      LatencyLog.newHistogram()));
      LatencyLog log = folder.latencies(run);
      variant.runs.add(run);
      variant.steady.add(log.total(Phase.STEADY));
      variant.duringFaults.add(log.total(Phase.FAULTS));
    }
    return List.copyOf(byName.values());
  }

  Histogram latencies() {
    Histogram all = steady.copy();
    all.add(duringFaults);
    return all;
  }

  long sum(ToLongFunction<Run> count) {
    return runs.stream().mapToLong(count).sum();
  }

  /** The lowest and highest of the runs' figures, less those that are not numbers. */
  String range(ToDoubleFunction<Run> figure, DoubleFunction<String> format) {
    DoubleSummaryStatistics figures =
        runs.stream().mapToDouble(figure).filter(Double::isFinite).summaryStatistics();
    if (figures.getCount() == 0) {
      return Numbers.NONE;
    }
    String lowest = format.apply(figures.getMin());
    String highest = format.apply(figures.getMax());
    return lowest.equals(highest) ? lowest : lowest + "-" + highest;
  }
}
