package dev.fanoutbench.experiments;

import dev.fanoutbench.chaos.run.Runner;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.watch.Machine;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What every experiment works with.
 *
 * @param traced so many clients of each run save all that they send and receive
 */
public record Lab(Workspace workspace, RedisSource redis, int traced, Progress progress) {
  Runner runner(ResultFolder results) {
    return new Runner(workspace, redis, results, traced);
  }

  /** What could change a result, besides the scenario. */
  Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>(Machine.describe());
    facts.put("cores", Integer.toString(workspace.cores().available().size()));
    if (!workspace.cores().pinned().isEmpty()) {
      facts.put("pinned", workspace.cores().describe());
    }
    return facts;
  }
}
