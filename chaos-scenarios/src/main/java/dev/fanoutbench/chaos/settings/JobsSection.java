package dev.fanoutbench.chaos.settings;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.jobs.JobSettings;
import dev.fanoutbench.testbed.jobs.ProducerMode;
import dev.fanoutbench.testbed.jobs.WorkerDesign;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.command.PoisonMode;
import java.time.Duration;
import java.util.List;

/** The {@code jobs:} section, which turns the nodes into workers and the messages into jobs. */
public final class JobsSection {
  private static final long MAX_JOBS = 1_000_000;
  private static final ValueType<Duration> WAIT =
      ValueTypes.duration(Duration.ofMillis(1), Duration.ofMinutes(1));
  private static final ValueType<Duration> PAUSE =
      ValueTypes.duration(Duration.ZERO, Duration.ofSeconds(5));

  /** How a worker learns of new entries. */
  enum Reads {
    BLOCKING,
    WAKE_UP
  }

  public static final Setting<WorkerDesign> WORKER =
      Setting.of(
          "worker",
          ValueTypes.choice(WorkerDesign.class),
          "unique-key",
          "When a job is acknowledged, and how a repeat is known.");
  private static final Setting<Reads> READS =
      Setting.of(
          "reads",
          ValueTypes.choice(Reads.class),
          "blocking",
          "Blocking reads, or a Pub/Sub wake-up with a poll behind it.");
  private static final Setting<Duration> POLL =
      Setting.of("poll", WAIT, "1s", "The longest wait for a wake-up.");
  public static final Setting<Integer> ENTITIES =
      Setting.of(
          "entities",
          ValueTypes.count(1, 1000),
          "20",
          "What jobs are about. Order is checked within each.");
  private static final Setting<Integer> PARTITIONS =
      Setting.of(
          "partitions",
          ValueTypes.count(1, 64),
          "1",
          "Streams by entity, each read by one worker; 1 is a stream for which all compete.");
  private static final Setting<Duration> WORK =
      Setting.of("work", PAUSE, "0s", "How long a job takes before its effect is committed.");
  private static final Setting<Integer> MAX_DELIVERIES =
      Setting.of("max-deliveries", ValueTypes.count(1, 1000), "5", "Then a job is dead-lettered.");
  public static final Setting<Integer> POISON_JOBS =
      Setting.of("poison-jobs", ValueTypes.count(0, 1000), "0", "How many jobs can never be done.");
  private static final Setting<PoisonMode> POISON =
      Setting.of(
          "poison",
          ValueTypes.choice(PoisonMode.class),
          "throw",
          "What such a job does: the handler throws, or the process dies and is restarted.");
  private static final Setting<ProducerMode> PRODUCER =
      Setting.of(
          "producer",
          ValueTypes.choice(ProducerMode.class),
          "direct",
          "XADD alone, a commit and then XADD, or an outbox with its relay.");
  private static final Setting<Duration> COMMIT_GAP =
      Setting.of(
          "commit-gap",
          PAUSE,
          "0s",
          "How long the producer is busy between a commit and its next step.");
  public static final Setting<Integer> MAX_PENDING =
      Setting.of(
          "max-pending",
          ValueTypes.count(0, 100_000_000),
          "1000",
          "Past this many pending entries, inspect raises the alarm.");
  private static final Setting<Duration> IDLE_TIMEOUT =
      Setting.of(
          "patience",
          WAIT,
          "10s",
          "The run ends when no job has moved for this long. What is left is still pending.");

  public static final SettingsSection SECTION =
      new SettingsSection(
          "jobs",
          List.of(
              WORKER,
              READS,
              POLL,
              ENTITIES,
              PARTITIONS,
              WORK,
              MAX_DELIVERIES,
              POISON_JOBS,
              POISON,
              PRODUCER,
              COMMIT_GAP,
              MAX_PENDING,
              IDLE_TIMEOUT));

  private JobsSection() {}

  public static JobSettings jobSettings(SettingValues values, String queue) {
    return new JobSettings(
        queue,
        values.get(WORKER),
        transport(values),
        values.get(TopLevelSection.DRIVER),
        values.get(TopLevelSection.NODES),
        partitions(values),
        List.of(
            "--count=" + values.get(NodeSection.COUNT),
            "--block=" + Units.format(values.get(NodeSection.BLOCK)),
            "--claim-idle=" + Units.format(values.get(NodeSection.CLAIM_IDLE)),
            "--poll=" + Units.format(values.get(POLL)),
            "--max-deliveries=" + values.get(MAX_DELIVERIES),
            "--work=" + Units.format(values.get(WORK)),
            "--poison=" + EnumNames.of(values.get(POISON))),
        (int) (values.get(NodeSection.HEAP) >> 20),
        values.get(PRODUCER),
        values.has(NodeSection.MAXLEN) ? values.get(NodeSection.MAXLEN) : 0,
        values.get(COMMIT_GAP),
        values.has(NodeSection.REPLICAS) ? values.get(NodeSection.REPLICAS) : 0);
  }

  /** Returns the traffic shape, in which each entity takes the place of a room. */
  public static TrafficShape traffic(SettingValues values) {
    TrafficShape load = LoadSection.traffic(values);
    return new TrafficShape(
        values.get(ENTITIES),
        load.skew(),
        1,
        load.rate(),
        load.arrivals(),
        load.burst(),
        load.length());
  }

  /** Returns how long to wait for a job to move. Short for Pub/Sub, which never delivers late. */
  public static Duration idleTimeout(SettingValues values) {
    return transport(values) == Transport.PUBSUB
        ? values.get(WORK).plusSeconds(1)
        : values.get(IDLE_TIMEOUT);
  }

  /** Whether each worker has its own partitions, so that no worker can be added. */
  public static boolean hasAssignedPartitions(SettingValues values) {
    return partitions(values) > 1 || transport(values) == Transport.PUBSUB;
  }

  public static void check(SettingValues values) {
    if (values.has(NodeSection.REPLICAS) && transport(values) == Transport.PUBSUB) {
      throw values.error(
          "Pub/Sub stores no job, so no replica can confirm one", NodeSection.REPLICAS);
    }
    long jobs = traffic(values).messages();
    if (jobs > MAX_JOBS) {
      throw values.error(
          "rate and duration make " + jobs + " jobs; a run holds " + MAX_JOBS + " at most",
          LoadSection.RATE,
          TopLevelSection.DURATION);
    }
    if (partitions(values) > 1 && partitions(values) < values.get(TopLevelSection.NODES)) {
      throw values.error(
          "there are fewer partitions than nodes, so a worker would have none", PARTITIONS);
    }
  }

  private static Transport transport(SettingValues values) {
    if (values.get(WORKER) == WorkerDesign.PUBSUB) {
      return Transport.PUBSUB;
    }
    return values.get(READS) == Reads.WAKE_UP ? Transport.WAKE_UP : Transport.STREAM;
  }

  /** Returns the partition count. Pub/Sub needs one per worker, or each would do every job. */
  private static int partitions(SettingValues values) {
    return Math.max(
        values.get(PARTITIONS),
        transport(values) == Transport.PUBSUB ? values.get(TopLevelSection.NODES) : 1);
  }
}
