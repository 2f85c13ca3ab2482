package dev.fanoutbench.cli;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The flags that override a scenario's settings. They are parsed like the values in the file. */
final class ScenarioFlags {
  private final Map<Setting<?>, String> overrides = new LinkedHashMap<>();

  @Option(
      names = "--target",
      order = 1,
      paramLabel = "FILE,...",
      split = ",",
      hideParamSyntax = true,
      description = "Your own server. Add --strategy to compare with the built-in node.")
  private List<Path> targets = new ArrayList<>();

  Map<Setting<?>, String> overrides() {
    return overrides;
  }

  List<Path> targetFiles() {
    return targets;
  }

  List<TargetSpec> targets() throws IOException {
    List<TargetSpec> read = new ArrayList<>();
    for (Path file : targets) {
      read.add(TargetFile.open(file, System.getenv()));
    }
    return read;
  }

  @Option(
      names = "--strategy",
      order = 1,
      paramLabel = "S,...",
      description =
          "pubsub, pubsub-sharded, streams, streams-group, streams-shared-group, hybrid, streams-replicated.")
  void strategy(String text) {
    overrides.put(TopLevelSection.STRATEGY, text);
  }

  @Option(names = "--driver", order = 2, paramLabel = "D,...", description = "lettuce, jedis.")
  void driver(String text) {
    overrides.put(TopLevelSection.DRIVER, text);
  }

  @Option(
      names = "--sockets",
      order = 3,
      paramLabel = "K,...",
      description = "netty, java-websocket.")
  void sockets(String text) {
    overrides.put(TopLevelSection.SOCKETS, text);
  }

  @Option(names = "--nodes", order = 4, paramLabel = "N", description = "Node processes.")
  void nodes(String text) {
    overrides.put(TopLevelSection.NODES, text);
  }

  @Option(names = "--clients", order = 5, paramLabel = "N", description = "Clients, in all.")
  void clients(String text) {
    overrides.put(LoadSection.CLIENTS, text);
  }

  @Option(names = "--rooms", order = 6, paramLabel = "N", description = "Rooms.")
  void rooms(String text) {
    overrides.put(LoadSection.ROOMS, text);
  }

  @Option(
      names = "--rate",
      order = 7,
      paramLabel = "N",
      description = "Messages per second, in all.")
  void rate(String text) {
    overrides.put(LoadSection.RATE, text);
  }

  @Option(
      names = "--payload",
      order = 8,
      paramLabel = "BYTES",
      description = "The size of a message.")
  void payload(String text) {
    overrides.put(LoadSection.PAYLOAD, text);
  }

  @Option(
      names = "--warmup",
      order = 9,
      paramLabel = "TIME",
      description = "As in 2s. Left out of latency.")
  void warmup(String text) {
    overrides.put(TopLevelSection.WARMUP, text);
  }

  @Option(
      names = "--duration",
      order = 10,
      paramLabel = "TIME",
      description = "As in 10s, after warm-up.")
  void duration(String text) {
    overrides.put(TopLevelSection.DURATION, text);
  }

  @Option(
      names = "--repeat",
      order = 11,
      paramLabel = "N",
      description = "Runs per variant, each with the next seed.")
  void repeat(String text) {
    overrides.put(TopLevelSection.REPEAT, text);
  }

  @Option(
      names = "--seed",
      order = 12,
      paramLabel = "N",
      description = "Fixes schedule, jitter and random faults.")
  void seed(String text) {
    overrides.put(TopLevelSection.SEED, text);
  }
}
