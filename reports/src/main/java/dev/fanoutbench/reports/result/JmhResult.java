package dev.fanoutbench.reports.result;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The scores of one JMH run. */
public record JmhResult(List<JmhBenchmarkResult> all, Origin origin) {
  /**
   * Metadata that JMH's own file lacks. {@link #UNKNOWN} for a file from another program.
   *
   * @param unfinished whether the scores were saved before all benchmarks had run
   */
  public record Origin(
      int format, Map<String, String> environment, @Nullable String command, boolean unfinished) {
    public static final Origin UNKNOWN = new Origin(ScenarioResult.FORMAT, Map.of(), null, false);
  }

  /** Returns the environment details that could affect the scores, such as the JDK version. */
  public Map<String, String> environmentDetails() {
    Map<String, String> facts = new LinkedHashMap<>(origin.environment());
    facts.put("jdk", distinctValues(score -> score.vmName() + " " + score.vmVersion()));
    facts.put("jmh", distinctValues(JmhBenchmarkResult::jmhVersion));
    facts.put("threads", distinctValues(score -> Integer.toString(score.threads())));
    return facts;
  }

  private String distinctValues(Function<JmhBenchmarkResult, String> fact) {
    return all.stream().map(fact).distinct().collect(joining(", "));
  }
}
