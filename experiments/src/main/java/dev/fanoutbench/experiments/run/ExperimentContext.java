package dev.fanoutbench.experiments.run;

import dev.fanoutbench.chaos.run.PreflightCheck;
import dev.fanoutbench.chaos.run.RedisChoice;
import dev.fanoutbench.chaos.run.RunProgress;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.testbed.monitor.MachineInfo;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The resources and options that every experiment uses.
 *
 * @param tracedClients the number of clients in each run that save all that they send and receive
 * @param command the command line that repeats the experiment; null if the Java API started it
 */
public record ExperimentContext(
    ProcessWorkspace workspace,
    RedisSource redis,
    int tracedClients,
    ShardingMode sharding,
    ProgressListener progress,
    @Nullable String command) {

  /** Rejects a scenario that cannot run here, before anything starts. */
  public void check(Scenario scenario) throws IOException {
    PreflightCheck.check(scenario, redis, sharding);
  }

  /** Returns the context of a part of this experiment, which reports the progress of the whole. */
  public ExperimentContext part(int runsBefore, int runsInAll, @Nullable String commandOfPart) {
    ProgressListener ofWhole =
        new ProgressListener() {
          @Override
          public void runStarted(String description, int done, int total) {
            progress.runStarted(
                description, runsBefore + done, Math.max(runsInAll, runsBefore + total));
          }

          @Override
          public void notice(String sentence) {
            progress.notice(sentence);
          }

          @Override
          public void follow(RunProgress run) {
            progress.follow(run);
          }
        };
    return new ExperimentContext(workspace, redis, tracedClients, sharding, ofWhole, commandOfPart);
  }

  /** Returns a result with the runs so far, out of {@code planned} in total. */
  public ScenarioResult result(Scenario scenario, int planned, List<RunResult> runs) {
    return new ScenarioResult(
        ScenarioResult.FORMAT,
        scenario.json(),
        scenario.setup(),
        environment(),
        command,
        planned,
        runs,
        List.of(),
        null,
        List.of(),
        RedisChoice.notes(scenario, redis));
  }

  /** Describes the machine and the set-up, which can affect a result besides its scenario. */
  public Map<String, String> environment() {
    Map<String, String> facts = new LinkedHashMap<>(MachineInfo.describe());
    facts.put("cores", Integer.toString(workspace.cores().available().size()));
    if (!workspace.cores().pinned().isEmpty()) {
      facts.put("pinned", workspace.cores().describe());
    }
    if (!(sharding instanceof ShardingMode.None)) {
      facts.put(
          "shards",
          sharding.count()
              + (sharding instanceof ShardingMode.Remote ? ", on other machines" : ""));
    }
    return facts;
  }
}
