package dev.fanoutbench.experiments.gate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.FolderLock;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.gate.GateCriteria;
import dev.fanoutbench.reports.gate.GateEvaluator;
import dev.fanoutbench.reports.gate.GateSamples;
import dev.fanoutbench.reports.gate.JmhSamples;
import dev.fanoutbench.reports.gate.RunSamples;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.stats.InterimAnalysis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Compares two saved results, or two JMH result files, without running anything. */
public record SavedResultGate(GateCriteria criteria, String command) {
  /** Returns the result file that a flag names, directly or by its folder, or else empty. */
  public static Optional<Path> fileAt(String argument) throws IOException {
    Path path = Path.of(argument);
    if (GateSide.isStrategy(argument)) {
      return Optional.empty();
    }
    if (Files.isDirectory(path)) {
      return Stream.of(ResultFolder.RESULT_FILE, JmhFile.NAME)
          .map(path::resolve)
          .filter(Files::exists)
          .findFirst();
    }
    boolean isJson =
        argument.toLowerCase(Locale.ROOT).endsWith(".json") && Files.isRegularFile(path);
    return isJson && !isTarget(path) ? Optional.of(path) : Optional.empty();
  }

  public RenderedReport run(Path baseline, Path candidate, Path out) throws IOException {
    boolean jmh = isJmh(baseline);
    if (jmh != isJmh(candidate)) {
      throw new IllegalArgumentException(
          "one side is a JMH result and the other a scenario's result; give two of the same kind");
    }
    String before = baseline.toString();
    String after = candidate.toString();
    GateSamples samples =
        jmh
            ? JmhSamples.of(before, JmhFile.read(baseline), after, JmhFile.read(candidate))
            : RunSamples.saved(
                before, ResultFolder.read(baseline), after, ResultFolder.read(candidate));
    GateResult gate =
        new GateEvaluator(samples, criteria, InterimAnalysis.SINGLE).evaluate().orElseThrow();
    try (FolderLock lock = new FolderLock(out)) {
      lock.folder()
          .save(
              new ScenarioResult(
                  ScenarioResult.FORMAT,
                  Map.of("name", "gate"),
                  "",
                  Map.of(),
                  command,
                  0,
                  List.of(),
                  List.of(),
                  gate,
                  List.of(),
                  List.of()));
      return RenderedReport.render(lock.folder());
    }
  }

  private static boolean isJmh(Path file) throws IOException {
    return ResultJson.readTree(file).isArray();
  }

  /** Detects a target file written as JSON, which is also valid YAML. */
  private static boolean isTarget(Path file) throws IOException {
    JsonNode tree = ResultJson.readTree(file);
    return tree.has("urls") || tree.has("subscribe");
  }
}
