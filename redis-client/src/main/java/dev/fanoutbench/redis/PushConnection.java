package dev.fanoutbench.redis;

import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A {@link PubSubConnection} to one master, which notices when it is half-open or its server has
 * become a replica. Used by one thread; any may close it.
 */
final class PushConnection implements AutoCloseable {
  private static final int TICKS_BETWEEN_PINGS = 5;

  /** A timeout in ticks, not clock time, so that a process pause is not blamed on Redis. */
  private static final int TICKS_UNTIL_DEAD = 30;

  final ServerAddress address;
  final PubSubConnection commands;
  private final ReplicaDetector role;
  private final AtomicInteger idleTicks = new AtomicInteger();
  private volatile boolean delivering;

  PushConnection(
      RedisClient redis,
      ServerAddress address,
      Function<PushConnection, PubSubConnection.Listener> listener)
      throws IOException {
    this.address = address;
    this.commands = redis.subscribe(address, listener.apply(this));
    try {
      this.role = new ReplicaDetector(redis, address, commands);
    } catch (IOException e) {
      commands.close();
      throw e;
    }
  }

  boolean speaksResp3() {
    return role.speaksResp3();
  }

  /** Pings if due, and returns whether the connection is usable. Called once per tick. */
  boolean isAlive() {
    int idle = delivering ? 0 : idleTicks.incrementAndGet();
    if (idle == TICKS_BETWEEN_PINGS) {
      Threads.whenDone(commands.ping(), pong -> noteAnswer(), failure -> {});
    }
    return commands.isOpen() && idle < TICKS_UNTIL_DEAD && role.isMaster();
  }

  /** Notes that Redis has sent something. Thread-safe. */
  void noteAnswer() {
    idleTicks.set(0);
  }

  /** Runs a delivery on the driver's thread. Redis does not count as silent while it blocks. */
  void deliver(Runnable delivery) {
    delivering = true;
    try {
      delivery.run();
    } finally {
      noteAnswer();
      delivering = false;
    }
  }

  String whyLost() {
    return role.isReplica()
        ? "the Redis at " + address + " has become a replica"
        : "the connection to Redis at " + address + " was lost";
  }

  @Override
  public void close() {
    commands.close();
    role.close();
  }
}
