package dev.fanoutbench.workers.api;

import dev.fanoutbench.impl.api.Driver;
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

  private JobQueue(
      String redisUrl, String name, Driver driver, Transport transport, int partitions) {
    if (name.isEmpty() || (name.contains("}") && HashTag.of(name).isEmpty())) {
      throw new IllegalArgumentException(
          "a queue's name must not be empty, and may have braces only as a hash tag");
    }
    if (partitions < 1 || partitions > MAX_PARTITIONS) {
      throw new IllegalArgumentException("partitions must be from 1 to " + MAX_PARTITIONS);
    }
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
    return new JobQueue(redisUrl, name, Driver.LETTUCE, Transport.STREAM, 1);
  }

  public JobQueue withDriver(Driver other) {
    return new JobQueue(redisUrl, name, other, transport, streams.size());
  }

  public JobQueue withTransport(Transport other) {
    return new JobQueue(redisUrl, name, driver, other, streams.size());
  }

  /**
   * Returns a copy that is partitioned by entity into the streams {@code NAME:0}, {@code NAME:1}
   * and so on. An entity's jobs keep their order as long as each partition has one worker per
   * group.
   */
  public JobQueue withPartitions(int count) {
    return new JobQueue(redisUrl, name, driver, transport, count);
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

  Transport transport() {
    return transport;
  }

  RedisClient connect() throws IOException {
    return RedisDriver.valueOf(driver.name()).connect(redisUrl);
  }
}
