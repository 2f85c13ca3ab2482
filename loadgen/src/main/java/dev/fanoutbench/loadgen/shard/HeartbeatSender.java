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

/**
 * Tells the coordinator how a shard stands, and notices if the shard has stood still. Thread-safe.
 */
final class HeartbeatSender implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A server may drop clients that stall for longer, and would get the blame for their loss. */
  private static final Duration MAX_STANDSTILL = Duration.ofSeconds(2);

  private final ControlChannel channel;
  private final String plan;
  private final int shard;
  private final Consumer<String> giveUp;
  private final ScheduledExecutorService beats = Threads.scheduler("fanout-heartbeat");
  private final ScheduledExecutorService watch = Threads.scheduler("fanout-standstill");
  private final AtomicLong tickedNanos = new AtomicLong();
  private volatile Phase phase = Phase.PRESENT;
  private volatile @Nullable ProbeRequest wanted;
  private volatile Shard.@Nullable Failure failure;

  HeartbeatSender(ControlChannel channel, ShardGroup group, int shard, Consumer<String> giveUp) {
    this.channel = channel;
    this.plan = group.identity();
    this.shard = shard;
    this.giveUp = giveUp;
    var unused = Threads.repeat(beats, INTERVAL, this::beat);
  }

  void reach(Phase reached) {
    wanted = null;
    phase = reached;
  }

  void want(ProbeRequest request) {
    wanted = request;
  }

  void startWatch() {
    tickedNanos.set(System.nanoTime());
    var unused = Threads.repeat(watch, INTERVAL, this::tick);
  }

  void endWatch() {
    watch.shutdownNow();
    Threads.awaitEnd(watch, MAX_STANDSTILL);
    tick();
  }

  void fail(Shard.Failure cause) {
    failure = cause;
  }

  /** After a last beat. */
  @Override
  public void close() {
    watch.shutdownNow();
    Threads.await(beats.submit(this::beat), ControlChannel.SILENCE);
    beats.shutdownNow();
  }

  private void beat() {
    double cpuMs =
        (double) ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO).toMillis();
    try {
      channel.tell(shard, new ShardStatus(plan, System.nanoTime(), phase, cpuMs, wanted, failure));
    } catch (IOException | RedisFailure e) {
      giveUp.accept("cannot reach the coordinator: " + e.getMessage());
    }
  }

  private void tick() {
    long nowNanos = System.nanoTime();
    Duration gap = Duration.ofNanos(nowNanos - tickedNanos.getAndSet(nowNanos));
    if (gap.compareTo(MAX_STANDSTILL) > 0) {
      giveUp.accept("stood still for " + gap.toMillis() + " ms");
    }
  }
}
