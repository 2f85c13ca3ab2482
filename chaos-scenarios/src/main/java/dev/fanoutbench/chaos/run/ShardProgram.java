package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.run.LocalLoadGenerator;
import dev.fanoutbench.loadgen.shard.Shard;
import dev.fanoutbench.loadgen.shard.ShardConfig;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.support.command.CommandLines;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.monitor.MachineInfo;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * The main routine of one shard's process, on this machine or in a pod.
 *
 * @param redisUrl the URL that publishers use
 * @param traces the folder in which traced clients save their files
 * @param clockOffset a deliberate error in the shard's clock, for tests
 */
public record ShardProgram(
    ShardGroup group,
    int index,
    Optional<TargetSpec> target,
    String redisUrl,
    Path traces,
    Duration clockOffset) {
  /** URLs reach a shard in environment variables, to keep passwords off its command line. */
  public static final String CONTROL_URL_VARIABLE = "SHARD_REDIS_URL";

  public static final String REDIS_VARIABLE = "REDIS_URL";

  private static final int BASE_HEAP_MEGABYTES = 192;
  private static final long BYTES_PER_SUBSCRIPTION = 1024;
  private static final long BYTES_PER_ROOM = 512;
  private static final long BYTES_PER_CLIENT = 8 << 10;
  private static final long BYTES_PER_CLIENT_TRACK = 512;
  private static final long BYTES_PER_MESSAGE = 64;

  /** Estimates a shard's heap, which holds the whole schedule and the shard's own clients. */
  public static int heapMegabytes(SettingValues values, int shards) {
    long bytes =
        LoadSection.clientsPerShard(values, shards) * BYTES_PER_CLIENT
            + LoadSection.subscriptionsPerShard(values, shards)
                * (BYTES_PER_SUBSCRIPTION
                    + BYTES_PER_CLIENT_TRACK * values.get(LoadSection.PUBLISHERS))
            + values.get(LoadSection.ROOMS) * BYTES_PER_ROOM
            + LoadSection.traffic(values).messages() * BYTES_PER_MESSAGE;
    return BASE_HEAP_MEGABYTES + (int) (bytes >> 20);
  }

  /** Runs the shard, and returns its exit code. Prints the cause of a failure to standard error. */
  public int run() throws IOException {
    Function<EndpointSpec, NodeEndpoint> resolver =
        node -> target.isPresent() ? target.get().endpoint(node) : node.builtIn();
    try (Shard shard = new Shard(group, index, resolver, this::printProgress)) {
      try {
        runShard(shard);
        return 0;
      } catch (IOException | InterruptedException | RuntimeException e) {
        SecretMasker secrets =
            target.map(server -> server.secrets(redisUrl)).orElse(SecretMasker.NONE);
        Shard.Failure failure = shard.fail(e, secrets::mask);
        System.err.println("fanout-bench: shard " + index + ": " + failure.cause());
        return failure.setupError() ? CommandLines.BAD_INPUT : ResultStatus.INVALID.exitCode();
      }
    }
  }

  private void printProgress(String progress) {
    System.err.printf(
        "Shard %s of %s, process %s, %s%n",
        index, group.count(), ProcessHandle.current().pid(), progress);
  }

  private void runShard(Shard shard) throws IOException, InterruptedException {
    ShardConfig config = shard.awaitConfig();
    LoadPlan plan = LoadPlan.of(config, target);
    MachineInfo.requireDescriptors(LoadSection.clientsPerShard(plan.values(), group.count()));
    LoadContext context = plan.context(shard::liveNodes, index, group.count(), redisUrl);
    if (ShardConfig.fingerprintOf(context) != config.fingerprint()) {
      throw new SetupException(
          "its schedule differs from the coordinator's; run the same build on both");
    }
    LoadGenerator.Logs logs;
    try (LocalLoadGenerator load = plan.start(context, redisUrl, traces);
        Closeable last = () -> load.saveTraces(traces)) {
      load.relayProbeRequests(shard::requestProbes);
      logs = shard.run(context, load, clockOffset);
    }
    shard.sendResult(logs, context);
  }
}
