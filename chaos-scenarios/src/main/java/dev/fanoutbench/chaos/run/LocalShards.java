package dev.fanoutbench.chaos.run;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.loadgen.shard.ShardGroup;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;

/** Shards that run as child processes on this machine. */
record LocalShards(ShardGroup group, List<ChildProcess> processes) implements AutoCloseable {
  private static final Duration WAIT_TIMEOUT = ChildProcess.START_TIMEOUT;
  private static final String NO_TARGET = "";

  /** Holds the publishers' URL. It is not REDIS_URL, which the target file may use differently. */
  private static final String PUBLISHERS_VARIABLE = "SHARD_PUBLISHERS_URL";

  static LocalShards start(int count, Variant variant, RunEnvironment environment, String redisUrl)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(environment.logs.resolve("shards"));
    ShardGroup group =
        group(environment.startControlRedis(logs), UUID.randomUUID().toString(), count);
    LocalShards shards =
        environment.register(
            new LocalShards(group, new CopyOnWriteArrayList<>()), LocalShards::close);
    ProcessWorkspace workspace = environment.workspace;
    for (int index = 0; index < count; index++) {
      List<String> command =
          new ArrayList<>(
              JvmCommand.of(
                  LocalShards.class,
                  ShardProgram.heapMegabytes(variant.values(), count),
                  workspace.folder()));
      command.add(1, "-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
      command.addAll(
          List.of(
              group.name(),
              Integer.toString(count),
              Integer.toString(index),
              environment.logs.toString(),
              variant.target().map(target -> target.file().toString()).orElse(NO_TARGET)));
      shards.processes.add(
          workspace.start(
              "shard " + index,
              workspace.cores().command(CpuAffinity.Role.GENERATOR, command),
              Map.of(
                  ShardProgram.CONTROL_URL_VARIABLE,
                  group.redisUrl(),
                  PUBLISHERS_VARIABLE,
                  redisUrl),
              logs.resolve("shard-" + index + ".log")));
    }
    return shards;
  }

  /** The entry point of each process that {@link #start} launches. */
  public static void main(String[] arguments) throws IOException {
    ShardGroup group =
        group(
            requireNonNull(System.getenv(ShardProgram.CONTROL_URL_VARIABLE)),
            arguments[0],
            Integer.parseInt(arguments[1]));
    Optional<TargetSpec> target =
        arguments[4].equals(NO_TARGET)
            ? Optional.empty()
            : Optional.of(TargetFile.open(Path.of(arguments[4]), System.getenv()));
    System.exit(
        new ShardProgram(
                group,
                Integer.parseInt(arguments[2]),
                target,
                requireNonNull(System.getenv(PUBLISHERS_VARIABLE)),
                Path.of(arguments[3]),
                Duration.ZERO)
            .run());
  }

  @Override
  public void close() {
    processes.forEach(ChildProcess::kill);
  }

  private static ShardGroup group(String redisUrl, String name, int count) {
    return new ShardGroup(redisUrl, name, count, "", WAIT_TIMEOUT);
  }
}
