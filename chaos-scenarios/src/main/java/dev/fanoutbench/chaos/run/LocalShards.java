package dev.fanoutbench.chaos.run;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Cores;
import dev.fanoutbench.testbed.process.Programs;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.shard.Troupe;
import dev.fanoutbench.testbed.targets.Target;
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

/** Shards as processes of this machine. */
record LocalShards(Troupe troupe, List<Child> processes) implements AutoCloseable {
  private static final Duration PATIENCE = Child.START_TIMEOUT;
  private static final String NO_TARGET = "";

  /** Not REDIS_URL, which the target's file may use for something else. */
  private static final String PUBLISHERS_VARIABLE = "SHARD_PUBLISHERS_URL";

  static LocalShards start(int count, Variant variant, Rig rig, String redisUrl)
      throws IOException, InterruptedException {
    Path logs = Files.createDirectories(rig.logs.resolve("shards"));
    Troupe troupe = troupe(rig.redisBeyondFaults(logs), UUID.randomUUID().toString(), count);
    LocalShards shards =
        rig.own(new LocalShards(troupe, new CopyOnWriteArrayList<>()), LocalShards::close);
    Workspace workspace = rig.workspace;
    for (int index = 0; index < count; index++) {
      List<String> command =
          new ArrayList<>(
              Programs.java(
                  LocalShards.class,
                  ShardProgram.heapMegabytes(variant.values(), count),
                  workspace.folder()));
      command.add(1, "-Dorg.slf4j.simpleLogger.defaultLogLevel=off");
      command.addAll(
          List.of(
              troupe.name(),
              Integer.toString(count),
              Integer.toString(index),
              rig.logs.toString(),
              variant.target().map(target -> target.file().toString()).orElse(NO_TARGET)));
      shards.processes.add(
          workspace.start(
              "shard " + index,
              workspace.cores().command(Cores.Party.GENERATOR, command),
              Map.of(
                  ShardProgram.MEETING_VARIABLE, troupe.redisUrl(), PUBLISHERS_VARIABLE, redisUrl),
              logs.resolve("shard-" + index + ".log")));
    }
    return shards;
  }

  /** The other side of {@link #start}. */
  public static void main(String[] arguments) throws IOException {
    Troupe troupe =
        troupe(
            requireNonNull(System.getenv(ShardProgram.MEETING_VARIABLE)),
            arguments[0],
            Integer.parseInt(arguments[1]));
    Optional<Target> target =
        arguments[4].equals(NO_TARGET)
            ? Optional.empty()
            : Optional.of(TargetFile.open(Path.of(arguments[4]), System.getenv()));
    System.exit(
        new ShardProgram(
                troupe,
                Integer.parseInt(arguments[2]),
                target,
                requireNonNull(System.getenv(PUBLISHERS_VARIABLE)),
                Path.of(arguments[3]),
                Duration.ZERO)
            .run());
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
  }

  private static Troupe troupe(String redisUrl, String name, int count) {
    return new Troupe(redisUrl, name, count, "", PATIENCE);
  }
}
