package dev.fanoutbench.workers.api;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.redis.Confirmation;
import dev.fanoutbench.redis.HashTag;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.io.IOException;
import java.util.List;

/**
 * A queue's address, driver, transport and partitions. Immutable, so producers and workers can
 * share one.
 */
public final class JobQueue {
  private static final int MAX_PARTITIONS = 64;

  private final String redisUrl;
  private final String name;
  private final Driver driver;
  private final Transport transport;
  private final List<String> streams;
  private final int replicas;

  private JobQueue(
      String redisUrl,
      String name,
      Driver driver,
      Transport transport,
      int partitions,
      int replicas) {
    if (name.isEmpty() || (name.contains("}") && HashTag.of(name).isEmpty())) {
      throw new IllegalArgumentException(
          "a queue's name must not be empty, and may have braces only as a hash tag");
    }
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new IllegalArgumentException("partitions must be from 1 to " + MAX_PARTITIONS);
    }
    if (replicas < 0 || replicas > Confirmation.MAX_REPLICAS) {
      throw new IllegalArgumentException("replicas must be from 0 to " + Confirmation.MAX_REPLICAS);
    }
    if (replicas > 0 && transport == Transport.PUBSUB) {
      throw new IllegalArgumentException("Pub/Sub stores no job, so no replica can confirm one");
    }
    this.replicas = replicas;
    this.redisUrl = redisUrl;
    this.name = name;
    this.driver = driver;
    this.transport = transport;
    this.streams = StreamKeys.partitions(name, partitions);
  }

  /**
   * Returns the queue in the named stream, using Lettuce. The URL may name Sentinel or a Cluster.
   */
  public static JobQueue of(String redisUrl, String name) {
    return new JobQueue(redisUrl, name, Driver.LETTUCE, Transport.STREAM, 1, 0);
  }

  public JobQueue withDriver(Driver other) {
    return new JobQueue(redisUrl, name, other, transport, streams.size(), replicas);
  }

  public JobQueue withTransport(Transport other) {
    return new JobQueue(redisUrl, name, driver, other, streams.size(), replicas);
  }

  /**
   * Returns a copy that is partitioned by entity into the streams {@code NAME:0}, {@code NAME:1}
   * and so on. An entity's jobs keep their order as long as each partition has one worker per
   * group.
   */
  public JobQueue withPartitions(int count) {
    return new JobQueue(redisUrl, name, driver, transport, count, replicas);
  }

  /**
   * Returns a copy on which a {@link Producer}, and so a {@link Relay}, counts a job as sent only
   * once this many replicas have it. A failover to such a replica then loses no job that was sent.
   * The default is 0. Workers do not wait for replicas.
   */
  public JobQueue withReplicas(int count) {
    return new JobQueue(redisUrl, name, driver, transport, streams.size(), count);
  }

  /** Returns the stream key, or the channel, of each partition. */
  public List<String> streams() {
    return streams;
  }

  String streamOf(String entity) {
    return StreamKeys.partitionOf(entity, streams);
  }

  String name() {
    return name;
  }

  Confirmation confirmation() {
    return Confirmation.ofWrites(replicas);
  }

  Transport transport() {
    return transport;
  }

  RedisClient connect() throws IOException {
    return RedisDriver.valueOf(driver.name()).connect(redisUrl);
  }
}
