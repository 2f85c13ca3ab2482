package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.time.Duration;
import java.util.List;

/** The top-level settings of a scenario file. */
public final class TopLevelSection {
  public static final int MAX_NODES = 32;

  public static final Setting<String> NAME =
      Setting.optional(
          "name",
          ValueTypes.text(".{1,100}", "one line of up to 100 characters"),
          "What reports call the scenario. Default: the file's name.");
  public static final Setting<String> QUESTION =
      Setting.optional(
          "question",
          ValueTypes.text(".{1,500}", "one line of up to 500 characters"),
          "What the scenario finds out.");
  public static final Setting<Strategy> STRATEGY =
      Setting.of(
          "strategy", ValueTypes.choice(Strategy.class), "streams", "How messages cross Redis.");
  public static final Setting<Driver> DRIVER =
      Setting.of(
          "driver",
          ValueTypes.choice(Driver.class),
          "lettuce",
          "The Redis client of nodes and publishers.");
  public static final Setting<Sockets> SOCKETS =
      Setting.of(
          "sockets", ValueTypes.choice(Sockets.class), "netty", "The nodes' WebSocket library.");
  public static final Setting<Integer> NODES =
      Setting.of("nodes", ValueTypes.count(1, MAX_NODES), "2", "Nodes at the start.");
  public static final Setting<Duration> WARMUP =
      Setting.of(
          "warmup",
          ValueTypes.duration(Duration.ZERO, Duration.ofHours(1)),
          "2s",
          "Counted for loss, left out of latency.");
  public static final Setting<Duration> DURATION =
      Setting.of(
          "duration",
          ValueTypes.duration(Duration.ofMillis(100), Duration.ofHours(6)),
          "10s",
          "How long messages are published after warm-up.");
  public static final Setting<Integer> REPEAT =
      Setting.of(
          "repeat", ValueTypes.count(1, 100), "1", "Runs per variant, each with the next seed.");
  public static final Setting<Long> SEED =
      Setting.of(
          "seed",
          ValueTypes.nonNegativeLong(),
          "1",
          "Fixes the schedule, the jitter and random faults.");

  /** Used only in an expectation's condition. The targets themselves come from flags. */
  public static final Setting<String> TARGET =
      Setting.optional(
          "target", ValueTypes.text(".{1,100}", "the name of a target"), "The name of a target.");

  public static final List<Setting<?>> SETTINGS =
      List.of(NAME, QUESTION, STRATEGY, DRIVER, SOCKETS, NODES, WARMUP, DURATION, REPEAT, SEED);

  /** The settings that take one value for the whole scenario, and cannot be swept. */
  public static final List<Setting<?>> SINGLE = List.of(NAME, QUESTION, REPEAT, SEED);

  private TopLevelSection() {}
}
