package dev.fanoutbench.loadgen.shard;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.checker.history.DelayLog;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.shard.ShardStatus.Phase;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.run.RunClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One shard's part in a run. It belongs to the thread that makes it, which is interrupted if the
 * shard has to give up.
 */
public final class Shard implements AutoCloseable {
  /** A start that is later would show in the latencies. */
  private static final Duration MAX_LATENESS = Duration.ofMillis(250);

  /** As for a message, which is late after this long. */
  private static final Duration NOTABLE_STEP = Duration.ofNanos(DelayLog.ON_TIME_NANOS);

  /** {@code ofSetUp} if a run in one process would have met it too. */
  public record Failure(String cause, boolean ofSetUp) {}

  private final int index;
  private final Consumer<String> progress;
  private final ControlChannel channel;
  private final HeartbeatSender heartbeat;
  private final CommandReader orders;
  private final Thread owner = Thread.currentThread();
  private @Nullable String givenUp;
  private boolean over;

  /** Reports for duty. {@code progress} hears how far the shard has come. */
  public Shard(
      ShardGroup group,
      int index,
      Function<EndpointSpec, NodeEndpoint> resolver,
      Consumer<String> progress)
      throws IOException {
    if (index < 0 || index >= group.count()) {
      throw new IllegalArgumentException("the index must be from 0 to " + (group.count() - 1));
    }
    this.index = index;
    this.progress = progress;
    channel = new ControlChannel(group);
    if (!channel.claim("shard " + index)) {
      channel.close();
      throw new SetupException(ShardGroup.taken("shard " + index + " of " + group + " is running"));
    }
    heartbeat = new HeartbeatSender(channel, group, index, this::giveUp);
    orders = new CommandReader(channel, resolver, group.patience(), this::giveUp);
  }

  public ShardConfig awaitConfig() throws InterruptedException {
    progress.accept("waits for the coordinator");
    return orders.await(CoordinatorCommand.Begin.class).config();
  }

  /** Asks the coordinator to have probes sent, by whichever shards publish to the rooms. */
  public void requestProbes(ProbeRequest request) {
    heartbeat.want(request);
  }

  /** What a load balancer would offer, as the coordinator last said. */
  public List<NodeEndpoint> liveNodes() {
    return orders.liveNodes();
  }

  /**
   * Returns once the load is dismissed. {@code clockOffset} sets this shard's clock wrong, for
   * tests.
   */
  public LoadGenerator.Logs run(LoadContext context, LoadGenerator load, Duration clockOffset)
      throws IOException, InterruptedException {
    orders.serve(load.clients(), load::sendProbes, context.clock());
    progress.accept("connects its clients");
    load.awaitJoining();
    awaitBarrier(Phase.JOINED, CoordinatorCommand.Proceed.class);
    load.awaitOpeningProbes();
    long offsetNanos = channel.clockOffsetNanos() - clockOffset.toNanos();
    startAt(
        awaitBarrier(Phase.PROBED, CoordinatorCommand.Start.class).redisNanos() - offsetNanos,
        context.clock());
    load.drive();
    awaitBarrier(Phase.DRIVEN, CoordinatorCommand.Proceed.class);
    load.settle();
    load.awaitClosingProbes(
        Duration.ofNanos(awaitBarrier(Phase.SETTLED, CoordinatorCommand.Drain.class).quietNanos()));
    awaitBarrier(Phase.DRAINED, CoordinatorCommand.Proceed.class);
    heartbeat.endWatch();
    if (orders.outOfStep().compareTo(NOTABLE_STEP) > 0) {
      context
          .diagnostics()
          .warn(
              "was up to "
                  + orders.outOfStep().toMillis()
                  + " ms out of step with the coordinator, which blurs recovery times and causes of loss, but no count or latency");
    }
    checkNotGivenUp();
    return load.stop();
  }

  public void sendResult(LoadGenerator.Logs logs, LoadContext context)
      throws IOException, InterruptedException {
    channel.put(index, ShardResult.pack(logs, context));
    checkNotGivenUp();
    var unused = end();
    heartbeat.reach(Phase.HANDED_IN);
    progress.accept("has sent its results");
  }

  /**
   * Tells the coordinator why the run ends here. Whatever made the shard give up stands before the
   * exceptions that followed from it.
   */
  public Failure fail(Exception cause, UnaryOperator<String> censor) {
    String first = end();
    var failure =
        first != null
            ? new Failure(censor.apply(first), false)
            : new Failure(
                censor.apply(requireNonNullElse(cause.getMessage(), cause.toString())),
                cause instanceof IOException);
    heartbeat.fail(failure);
    return failure;
  }

  @Override
  public void close() {
    var unused = end();
    orders.close();
    heartbeat.close();
    channel.close();
  }

  private <C extends CoordinatorCommand.Barrier> C awaitBarrier(Phase phase, Class<C> cue)
      throws InterruptedException {
    heartbeat.reach(phase);
    return orders.await(cue);
  }

  private void startAt(long systemNanos, RunClock clock) throws InterruptedException {
    clock.startAt(systemNanos);
    heartbeat.startWatch();
    progress.accept("has started");
    if (clock.nowNanos() > MAX_LATENESS.toNanos()) {
      giveUp("started " + NANOSECONDS.toMillis(clock.nowNanos()) + " ms late");
    }
  }

  private synchronized void giveUp(String cause) {
    if (!over && givenUp == null) {
      givenUp = cause;
      owner.interrupt();
    }
  }

  private synchronized void checkNotGivenUp() throws InterruptedException {
    if (givenUp != null) {
      throw new InterruptedException();
    }
  }

  /** No interrupt comes or is left after this. Returns why the shard gave up, if it did. */
  private synchronized @Nullable String end() {
    over = true;
    var unused = Thread.interrupted();
    return givenUp;
  }
}
