package dev.fanoutbench.experiments;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.Claim;
import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.gate.Criteria;
import dev.fanoutbench.reports.gate.JmhSides;
import dev.fanoutbench.reports.gate.Judge;
import dev.fanoutbench.reports.gate.RunSides;
import dev.fanoutbench.reports.gate.Sides;
import dev.fanoutbench.reports.render.Report;
import dev.fanoutbench.reports.result.Gate;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.stats.Look;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Judges two saved results, or two of JMH's files. It starts nothing. */
public record SavedGate(Criteria criteria, String command) {
  /** The file of figures that a flag names, if it names one or the folder of one. */
  public static Optional<Path> fileAt(String what) throws IOException {
    Path path = Path.of(what);
    if (Contender.isStrategy(what)) {
      return Optional.empty();
    }
    if (Files.isDirectory(path)) {
      return Stream.of(ResultFolder.RESULT, JmhFile.NAME)
          .map(path::resolve)
          .filter(Files::exists)
          .findFirst();
    }
    boolean isJson = what.toLowerCase(Locale.ROOT).endsWith(".json") && Files.isRegularFile(path);
    return isJson && !isTarget(path) ? Optional.of(path) : Optional.empty();
  }

  public Report run(Path baseline, Path candidate, Path out) throws IOException {
    boolean jmh = isJmh(baseline);
    if (jmh != isJmh(candidate)) {
      throw new IllegalArgumentException(
          "one side is JMH's and the other a scenario's result; give two of a kind");
    }
    String before = baseline.toString();
    String after = candidate.toString();
    Sides sides =
        jmh
            ? JmhSides.of(before, JmhFile.read(baseline), after, JmhFile.read(candidate))
            : RunSides.saved(
                before, ResultFolder.read(baseline), after, ResultFolder.read(candidate));
    Gate gate = new Judge(sides, criteria, Look.ONLY).verdict().orElseThrow();
    try (Claim claim = new Claim(out)) {
      claim
          .folder()
          .save(
              new Result(
                  Result.FORMAT,
                  Map.of("name", "gate"),
                  "",
                  Map.of(),
                  command,
                  0,
                  List.of(),
                  List.of(),
                  gate));
      return Report.render(claim.folder());
    }
  }

  private static boolean isJmh(Path file) throws IOException {
    return Json.tree(file).isArray();
  }

  /** JSON is YAML too. */
  private static boolean isTarget(Path file) throws IOException {
    JsonNode tree = Json.tree(file);
    return tree.has("urls") || tree.has("subscribe");
  }
}
