package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.run.Preflight;
import dev.fanoutbench.chaos.run.Sharding;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.watch.Machine;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every experiment works with.
 *
 * @param traced so many clients of each run save all that they send and receive
 * @param command that repeats the experiment; none if a program asks for it
 */
public record Lab(
    Workspace workspace,
    RedisSource redis,
    int traced,
    Sharding sharding,
    Progress progress,
    @Nullable String command) {

  /** Refuses, before anything starts, what cannot be played here. */
  void check(Scenario scenario) throws IOException {
    Preflight.check(scenario, redis, sharding);
  }

  /** The runs of a scenario so far, of {@code planned} in all. */
  Result result(Scenario scenario, int planned, List<Run> runs) {
    return new Result(
        Result.FORMAT,
        scenario.json(),
        scenario.setup(),
        environment(),
        command,
        planned,
        runs,
        List.of(),
        null);
  }

  /** What could change a result, besides the scenario. */
  private Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>(Machine.describe());
    facts.put("cores", Integer.toString(workspace.cores().available().size()));
    if (!workspace.cores().pinned().isEmpty()) {
      facts.put("pinned", workspace.cores().describe());
    }
    if (!(sharding instanceof Sharding.None)) {
      facts.put(
          "shards",
          sharding.count() + (sharding instanceof Sharding.Remote ? ", on other machines" : ""));
    }
    return facts;
  }
}
