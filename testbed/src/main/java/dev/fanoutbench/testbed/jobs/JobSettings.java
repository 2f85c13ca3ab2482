package dev.fanoutbench.testbed.jobs;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How the workers and the producer of one run are started.
 *
 * @param tuning extra flags for the worker command, which affect no other setting
 * @param maxlen the length that streams are trimmed to; 0 for no trimming
 * @param commitGap the producer's pause after each commit
 * @param replicas how many replicas must have a job before it counts as sent
 */
public record JobSettings(
    String queue,
    WorkerDesign design,
    Transport transport,
    Driver driver,
    int workers,
    int partitions,
    List<String> tuning,
    int heapMegabytes,
    ProducerMode mode,
    int maxlen,
    Duration commitGap,
    int replicas) {
  static final String GROUP = "workers";

  /** Returns the stream keys of the partitions; empty for Pub/Sub. */
  public List<String> streams() {
    return transport == Transport.PUBSUB ? List.of() : channelsOrStreams();
  }

  public List<String> channelsOrStreams() {
    return StreamKeys.partitions(queue, partitions);
  }

  /** Returns every key that the run may leave in Redis. */
  public List<String> keys(Schedule schedule) {
    List<String> keys = new ArrayList<>(streams());
    streams().forEach(stream -> keys.add(StreamKeys.deadLetters(stream)));
    if (design == WorkerDesign.SET_NX) {
      schedule.forEach(
          (entity, sequence) ->
              keys.add(
                  StreamKeys.mark(
                      StreamKeys.partitionOf(Integer.toString(entity), streams()),
                      GROUP,
                      JobIdCodec.of(entity, sequence))));
    }
    return keys;
  }

  /** Returns a worker's arguments. Partitions are assigned to the workers round-robin. */
  List<String> workerArguments(int number, String name, Path database) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                queue,
                "--group=" + GROUP,
                "--name=" + name,
                "--database=" + database,
                "--driver=" + driver,
                "--transport=" + transport,
                "--partitions=" + partitions));
    if (partitions > 1) {
      arguments.add(
          IntStream.iterate(number - 1, each -> each < partitions, each -> each + workers)
              .mapToObj(Integer::toString)
              .collect(joining(",", "--owns=", "")));
    }
    arguments.addAll(design.flags());
    arguments.addAll(tuning);
    return arguments;
  }
}
