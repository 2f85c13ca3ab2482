package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.loadgen.shard.ShardStatus.Phase;
import dev.fanoutbench.loadgen.target.Target;
import dev.fanoutbench.redis.RedisFailure;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The coordinator's side of a sharded load. No phase begins until every shard has finished the
 * previous one.
 */
public final class ShardedLoadGenerator implements LoadGenerator {
  /** The time from the start command until the first message is due. */
  private static final Duration START_DELAY = Duration.ofSeconds(1);

  /** The time allowed for a phase beyond its expected length. A shard's timeouts are shorter. */
  private static final Duration GRACE = Duration.ofMinutes(2);

  /** Limits probes to 200,000 frames a second, so that they leave no backlog for the run. */
  private static final long NANOS_PER_PROBED_CLIENT = 5000;

  private final ShardGroup group;
  private final LoadContext context;
  private final ShardConfig config;
  private final ControlChannel channel;
  private final CommandSender commands;
  private final ShardMonitor monitor;
  private final AtomicBoolean isCoordinator = new AtomicBoolean();
  private final AtomicLong nextProbeNanos = new AtomicLong(System.nanoTime());
  private Instant start = Instant.EPOCH;

  /** {@code processes} are the shards by index, if they run on this machine. */
  public ShardedLoadGenerator(
      ShardGroup group,
      List<ChildProcess> processes,
      ShardConfig config,
      LoadContext context,
      int clients,
      Target target)
      throws IOException {
    this.group = group;
    this.context = context;
    this.config = config;
    channel = new ControlChannel(group);
    commands = new CommandSender(channel, context, clients, target, this::onSendFailure);
    monitor = new ShardMonitor(group, channel, processes, this::sendProbes);
  }

  @Override
  public ClientControl clients() {
    return commands;
  }

  @Override
  public void awaitSubscribed() throws IOException, InterruptedException {
    awaitArrival();
    commands.begin(config);
    monitor.await(
        Phase.SUBSCRIBED,
        GRACE.plus(JoinProgress.rampUpTime(commands.size())),
        "connect its clients");
  }

  @Override
  public void awaitOpeningProbes() throws IOException, InterruptedException {
    commands.sendAsync(new CoordinatorCommand.Proceed());
    monitor.await(Phase.PROBED, GRACE, "deliver a probe to its clients");
  }

  @Override
  public void start() throws IOException, InterruptedException {
    long offsetNanos = channel.clockOffsetNanos();
    long originNanos = System.nanoTime() + START_DELAY.toNanos();
    start = Instant.now().plus(START_DELAY);
    commands.sendAsync(new CoordinatorCommand.Start(originNanos + offsetNanos));
    context.clock().startAt(originNanos);
  }

  @Override
  public void publishSchedule() throws IOException, InterruptedException {
    Duration length = Duration.ofNanos(context.schedule().lengthNanos());
    monitor.await(Phase.PUBLISHED, length.plus(GRACE), "publish its messages");
  }

  @Override
  public void settle() throws IOException, InterruptedException {
    commands.sendAsync(new CoordinatorCommand.Proceed());
    monitor.await(
        Phase.SETTLED, GRACE.plus(context.reconnect().longestWait()), "reconnect its clients");
  }

  @Override
  public void awaitClosingProbes(Duration quiet) throws IOException, InterruptedException {
    commands.sendAsync(new CoordinatorCommand.Drain(quiet.toNanos()));
    monitor.await(Phase.DRAINED, GRACE.plus(quiet), "finish");
  }

  @Override
  public Logs stop() throws IOException, InterruptedException {
    commands.sendAsync(new CoordinatorCommand.Proceed());
    monitor.await(Phase.RESULT_SENT, GRACE, "send its results");
    ShardResultMerger merger =
        new ShardResultMerger(
            context.schedule(), context.slice().assignment(), context.subscriptions(), start);
    for (int shard = 0; shard < group.count(); shard++) {
      try {
        merger.add(new ShardResult(channel.getResult(shard)));
      } catch (IOException | RedisFailure e) {
        throw new ShardLostException(
            "the results of shard " + shard + " cannot be read: " + e.getMessage());
      }
    }
    merger.copyWarningsTo(context.diagnostics());
    return merger.logs();
  }

  @Override
  public double remoteCpuMs() {
    return monitor.cpuMs();
  }

  /** Aborts the run, if it is still going. */
  @Override
  public void close() {
    try (channel;
        monitor;
        commands) {
      if (isCoordinator.getAndSet(false)) {
        commands.sendAsync(new CoordinatorCommand.Abort());
        monitor.awaitFinalStatuses();
        commands.close();
        channel.deleteKeys();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Waits for all shards, and claims the coordinator's role. Shards that were started for another
   * run are left waiting for their own coordinator.
   */
  private void awaitArrival() throws IOException, InterruptedException {
    try {
      monitor.await(Phase.REGISTERED, group.arrivalTimeout(), "arrive at " + channel.displayUrl());
    } catch (ShardLostException lost) {
      isCoordinator.set(!monitor.isEmpty() && channel.claim("coordinator"));
      throw lost;
    }
    isCoordinator.set(channel.claim("coordinator"));
    if (!isCoordinator.get()) {
      throw new SetupException(ShardGroup.nameInUseMessage(group + " is being collected"));
    }
  }

  @Override
  public void sendProbes(ProbeRequest request) {
    if (isCoordinator.get() && System.nanoTime() - nextProbeNanos.get() >= 0) {
      long probed = request.rooms().stream().mapToLong(context.subscriptions()::sizeOf).sum();
      nextProbeNanos.set(System.nanoTime() + probed * NANOS_PER_PROBED_CLIENT);
      commands.sendAsync(new CoordinatorCommand.Probe(request));
    }
  }

  private void onSendFailure(Exception cause) {
    monitor.report(ShardMonitor.channelFailure(cause));
  }
}
