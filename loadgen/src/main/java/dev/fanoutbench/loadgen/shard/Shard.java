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
 * Runs one shard of a run's load. Belongs to the thread that creates it, which is interrupted if
 * the shard has to abort.
 */
public final class Shard implements AutoCloseable {
  /** A later start than this would show in the latencies. */
  private static final Duration MAX_LATENESS = Duration.ofMillis(250);

  /** The clock skew that earns a warning: the same delay after which a message counts as late. */
  private static final Duration WARN_CLOCK_SKEW = Duration.ofNanos(DelayLog.ON_TIME_NANOS);

  /** Why a shard failed. {@code setupError} is true if an unsharded run would have failed too. */
  public record Failure(String cause, boolean setupError) {}

  private final int index;
  private final Consumer<String> progress;
  private final ControlChannel channel;
  private final HeartbeatSender heartbeat;
  private final CommandReader commands;
  private final Thread owner = Thread.currentThread();
  private @Nullable String abortCause;
  private boolean finished;

  /** Registers the shard with its group. {@code progress} receives progress messages. */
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
      throw new SetupException(
          ShardGroup.nameInUseMessage("shard " + index + " of " + group + " is running"));
    }
    heartbeat = new HeartbeatSender(channel, group, index, this::abort);
    commands = new CommandReader(channel, resolver, group.arrivalTimeout(), this::abort);
  }

  public ShardConfig awaitConfig() throws InterruptedException {
    progress.accept("waits for the coordinator");
    return commands.await(CoordinatorCommand.Begin.class).config();
  }

  /** Asks the coordinator to have probes sent, by whichever shards publish to the rooms. */
  public void requestProbes(ProbeRequest request) {
    heartbeat.requestProbes(request);
  }

  /** Returns the live nodes, as the coordinator last reported them. */
  public List<NodeEndpoint> liveNodes() {
    return commands.liveNodes();
  }

  /**
   * Takes the load through all phases, and stops it. Tests skew the shard's clock with {@code
   * clockOffset}.
   */
  public LoadGenerator.Logs run(LoadContext context, LoadGenerator load, Duration clockOffset)
      throws IOException, InterruptedException {
    commands.attach(load.clients(), load::sendProbes, context.clock());
    progress.accept("connects its clients");
    load.awaitSubscribed();
    awaitBarrier(Phase.SUBSCRIBED, CoordinatorCommand.Proceed.class);
    load.awaitOpeningProbes();
    long offsetNanos = channel.clockOffsetNanos() - clockOffset.toNanos();
    startAt(
        awaitBarrier(Phase.PROBED, CoordinatorCommand.Start.class).redisNanos() - offsetNanos,
        context.clock());
    load.publishSchedule();
    awaitBarrier(Phase.PUBLISHED, CoordinatorCommand.Proceed.class);
    load.settle();
    load.awaitClosingProbes(
        Duration.ofNanos(awaitBarrier(Phase.SETTLED, CoordinatorCommand.Drain.class).quietNanos()));
    awaitBarrier(Phase.DRAINED, CoordinatorCommand.Proceed.class);
    heartbeat.stopPauseDetection();
    if (commands.maxClockSkew().compareTo(WARN_CLOCK_SKEW) > 0) {
      context
          .diagnostics()
          .warn(
              "was up to "
                  + commands.maxClockSkew().toMillis()
                  + " ms out of step with the coordinator, which blurs recovery times and causes of loss, but no count or latency");
    }
    checkNotAborted();
    return load.stop();
  }

  public void sendResult(LoadGenerator.Logs logs, LoadContext context)
      throws IOException, InterruptedException {
    channel.putResult(index, ShardResult.pack(logs, context));
    checkNotAborted();
    var unused = finish();
    heartbeat.setPhase(Phase.RESULT_SENT);
    progress.accept("has sent its results");
  }

  /**
   * Reports a failure to the coordinator. If the shard aborted, the cause of the abort takes
   * precedence over the exceptions that followed from it.
   */
  public Failure fail(Exception cause, UnaryOperator<String> masker) {
    String abortedBy = finish();
    var failure =
        abortedBy != null
            ? new Failure(masker.apply(abortedBy), false)
            : new Failure(
                masker.apply(requireNonNullElse(cause.getMessage(), cause.toString())),
                cause instanceof IOException);
    heartbeat.fail(failure);
    return failure;
  }

  @Override
  public void close() {
    var unused = finish();
    commands.close();
    heartbeat.close();
    channel.close();
  }

  private <C extends CoordinatorCommand.Barrier> C awaitBarrier(Phase phase, Class<C> type)
      throws InterruptedException {
    heartbeat.setPhase(phase);
    return commands.await(type);
  }

  private void startAt(long systemNanos, RunClock clock) throws InterruptedException {
    clock.startAt(systemNanos);
    heartbeat.startPauseDetection();
    progress.accept("has started");
    if (clock.nowNanos() > MAX_LATENESS.toNanos()) {
      abort("started " + NANOSECONDS.toMillis(clock.nowNanos()) + " ms late");
    }
  }

  private synchronized void abort(String cause) {
    if (!finished && abortCause == null) {
      abortCause = cause;
      owner.interrupt();
    }
  }

  private synchronized void checkNotAborted() throws InterruptedException {
    if (abortCause != null) {
      throw new InterruptedException();
    }
  }

  /** Clears the interrupt and prevents further ones. Returns why the shard aborted, or null. */
  private synchronized @Nullable String finish() {
    finished = true;
    var unused = Thread.interrupted();
    return abortCause;
  }
}
