package dev.fanoutbench.reports;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;

/** Saves {@link RunSpec}s as a result, and reads what its reports say. */
abstract class VerdictFixture {
  @TempDir Path path;
  final Map<String, Object> scenario = new HashMap<>(RunSpec.SCENARIO);
  int unfinished;
  private final List<RunResult> runs = new ArrayList<>();

  /** Adds one run of a variant. */
  void add(String name, Consumer<RunSpec> changes) throws IOException {
    RunSpec spec = new RunSpec();
    changes.accept(spec);
    ResultFolder folder = new ResultFolder(path);
    LatencyLog log = spec.log();
    int repeat = 1 + (int) runs.stream().filter(run -> run.name().equals(name)).count();
    RunResult run = spec.run(name, repeat, folder.newRunFolder(runs.size(), name), log);
    folder.save(run, log, new History(1, spec.history));
    runs.add(run);
  }

  /** Adds a run for each factor, by which its latencies are multiplied. */
  void repeat(String name, Consumer<RunSpec> changes, double... factors) throws IOException {
    for (double factor : factors) {
      add(
          name,
          changes.andThen(
              spec -> {
                spec.medianMs *= factor;
                spec.tailMs *= factor;
              }));
    }
  }

  /** Returns the terminal report, on one line. */
  String terminalText() throws IOException {
    ResultFolder folder = new ResultFolder(path);
    folder.save(
        new ScenarioResult(
            1,
            scenario,
            "",
            Map.of(),
            null,
            runs.size() + unfinished,
            runs,
            List.of(),
            null,
            List.of(),
            List.of()));
    return RenderedReport.render(folder).text().replaceAll("\\s+", " ");
  }

  /** Returns {@code result.json} as the last rendering wrote it. */
  JsonNode saved() throws IOException {
    return ResultJson.readTree(path.resolve("result.json"));
  }

  List<String> picks() throws IOException {
    List<String> names = new ArrayList<>();
    saved().required("picks").forEach(name -> names.add(name.asText()));
    return names;
  }
}
