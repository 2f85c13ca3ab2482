package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.shard.ShardStatus.Phase;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends a shard's status to the coordinator, and detects pauses of its process. Thread-safe. */
final class HeartbeatSender implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A server may drop clients that stall for longer, and their loss would be charged to it. */
  private static final Duration MAX_PAUSE = Duration.ofSeconds(2);

  private final ControlChannel channel;
  private final String groupIdentity;
  private final int shard;
  private final Consumer<String> abort;
  private final ScheduledExecutorService heartbeatThread = Threads.scheduler("fanout-heartbeat");
  private final ScheduledExecutorService pauseDetector = Threads.scheduler("fanout-standstill");
  private final AtomicLong lastTickNanos = new AtomicLong();
  private volatile Phase phase = Phase.REGISTERED;
  private volatile @Nullable ProbeRequest probeRequest;
  private volatile Shard.@Nullable Failure failure;

  HeartbeatSender(ControlChannel channel, ShardGroup group, int shard, Consumer<String> abort) {
    this.channel = channel;
    this.groupIdentity = group.identity();
    this.shard = shard;
    this.abort = abort;
    var unused = Threads.repeat(heartbeatThread, INTERVAL, this::sendHeartbeat);
  }

  void setPhase(Phase reached) {
    probeRequest = null;
    phase = reached;
  }

  void requestProbes(ProbeRequest request) {
    probeRequest = request;
  }

  void startPauseDetection() {
    lastTickNanos.set(System.nanoTime());
    var unused = Threads.repeat(pauseDetector, INTERVAL, this::checkForPause);
  }

  void stopPauseDetection() {
    pauseDetector.shutdownNow();
    Threads.awaitTermination(pauseDetector, MAX_PAUSE);
    checkForPause();
  }

  void fail(Shard.Failure cause) {
    failure = cause;
  }

  /** Sends a last heartbeat, and stops. */
  @Override
  public void close() {
    pauseDetector.shutdownNow();
    Threads.await(heartbeatThread.submit(this::sendHeartbeat), ControlChannel.PEER_TIMEOUT);
    heartbeatThread.shutdownNow();
  }

  private void sendHeartbeat() {
    double cpuMs =
        (double) ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    try {
      channel.putStatus(
          shard,
          new ShardStatus(groupIdentity, System.nanoTime(), phase, cpuMs, probeRequest, failure));
    } catch (IOException | RedisFailure e) {
      abort.accept("cannot reach the coordinator: " + e.getMessage());
    }
  }

  private void checkForPause() {
    long nowNanos = System.nanoTime();
    Duration sinceLastTick = Duration.ofNanos(nowNanos - lastTickNanos.getAndSet(nowNanos));
    if (sinceLastTick.compareTo(MAX_PAUSE) > 0) {
      abort.accept("stood still for " + sinceLastTick.toMillis() + " ms");
    }
  }
}
