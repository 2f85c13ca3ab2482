package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.run.Preflight;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.reports.files.Claim;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.Matrix;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Plays several scenarios one after another, and shows them as a matrix of scenario by strategy.
 */
public record Survey(Lab lab) {

  /** Each scenario gets a folder of its name within {@code out}. The worst status counts. */
  public Outcome run(List<Scenario> scenarios, Path out) throws IOException, InterruptedException {
    for (Scenario scenario : scenarios) {
      Preflight.check(scenario, lab.redis());
    }
    ResultFolder folder = new Claim(out).folder();
    int total =
        scenarios.stream()
            .mapToInt(scenario -> scenario.variants().size() * scenario.repeat())
            .sum();
    List<Result> results = new ArrayList<>();
    for (Scenario scenario : scenarios) {
      int before = results.stream().mapToInt(Result::planned).sum();
      Progress overall =
          (description, done, own) -> lab.progress().begins(description, before + done, total);
      Path own = out.resolve(ResultFolder.slug(scenario.name()));
      results.add(
          new Comparison(
                  new Lab(lab.workspace(), lab.redis(), lab.traced(), overall, lab.command()))
              .run(scenario, own)
              .result());
    }
    return new Outcome(
        Matrix.render(folder, results),
        results.stream().map(Result::status).max(Status::compareTo).orElseThrow());
  }
}
