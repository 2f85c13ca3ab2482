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
 * @param tuning flags of the worker command that change nothing else
 * @param maxlen 0 to trim nothing
 * @param commitGap the producer's pause after each commit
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
    Duration commitGap) {
  static final String GROUP = "workers";

  /** The partitions' keys; none for Pub/Sub. */
  public List<String> streams() {
    return transport == Transport.PUBSUB ? List.of() : channelsOrStreams();
  }

  public List<String> channelsOrStreams() {
    return StreamKeys.partitions(queue, partitions);
  }

  /** Every key that the run may leave in Redis. */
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
                      JobKeys.of(entity, sequence))));
    }
    return keys;
  }

  /** Partitions are dealt out among the workers in turn. */
  List<String> workerArguments(int number, String name, Path database) {
    List<String> words =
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
      words.add(
          IntStream.iterate(number - 1, each -> each < partitions, each -> each + workers)
              .mapToObj(Integer::toString)
              .collect(joining(",", "--owns=", "")));
    }
    words.addAll(design.flags());
    words.addAll(tuning);
    return words;
  }
}
