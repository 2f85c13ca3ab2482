package dev.fanoutbench.loadgen.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.Flakiness;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.loadgen.target.Target;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.run.RunClock;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends the coordinator's commands, with updates on live nodes, faults and time. Thread-safe. */
final class CommandSender implements ClientControl, AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(5);
  private static final long CLOCK_SYNC_INTERVAL_NANOS = SECONDS.toNanos(1);

  private final ControlChannel channel;
  private final LoadContext context;
  private final int clients;
  private final Target target;
  private final Consumer<Exception> onFailure;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-shard-commands");
  private final AtomicInteger disturbances = new AtomicInteger();
  private List<NodeEndpoint> sentNodes = List.of();
  private RunClock.Faults sentFaults;
  private long lastClockSyncNanos = System.nanoTime();

  CommandSender(
      ControlChannel channel,
      LoadContext context,
      int clients,
      Target target,
      Consumer<Exception> onFailure) {
    this.channel = channel;
    this.context = context;
    this.clients = clients;
    this.target = target;
    this.onFailure = onFailure;
    this.sentFaults = context.clock().faults();
  }

  void begin(ShardConfig config) {
    thread.execute(
        Threads.reportingFailures(
            () -> {
              sentNodes = context.liveNodes().get();
              send(new CoordinatorCommand.Begin(config, endpoints()));
              var unused = Threads.repeat(thread, POLL_INTERVAL, this::sendUpdates);
            }));
  }

  void sendAsync(CoordinatorCommand command) {
    thread.execute(Threads.reportingFailures(() -> send(command)));
  }

  @Override
  public int size() {
    return clients;
  }

  @Override
  public Runnable throttle(BitSet selected, long bytesPerSecond) {
    return disturb(selected, bytesPerSecond, null);
  }

  @Override
  public Runnable disconnect(BitSet selected) {
    return disturb(selected, null, null);
  }

  @Override
  public Runnable makeFlaky(BitSet selected, Flakiness flakiness) {
    return disturb(selected, null, flakiness);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    Threads.awaitTermination(thread, RedisClient.REPLY_TIMEOUT);
  }

  private Runnable disturb(
      BitSet selected, @Nullable Long bytesPerSecond, @Nullable Flakiness flakiness) {
    int number = disturbances.incrementAndGet();
    sendAsync(
        new CoordinatorCommand.DisturbClients(
            number, selected.toByteArray(), bytesPerSecond, flakiness));
    return () -> sendAsync(new CoordinatorCommand.UndoDisturbance(number));
  }

  private void sendUpdates() {
    RunClock.Faults faults = context.clock().faults();
    if (!faults.equals(sentFaults)
        || System.nanoTime() - lastClockSyncNanos > CLOCK_SYNC_INTERVAL_NANOS) {
      sentFaults = faults;
      lastClockSyncNanos = System.nanoTime();
      send(new CoordinatorCommand.ClockSync(context.clock().nowNanos(), faults));
    }
    List<NodeEndpoint> live = context.liveNodes().get();
    if (!live.equals(sentNodes)) {
      sentNodes = live;
      send(new CoordinatorCommand.LiveNodes(endpoints()));
    }
  }

  private List<EndpointSpec> endpoints() {
    return sentNodes.stream().map(node -> target.describe(node, context.rooms())).toList();
  }

  /** Sends a command. After one has failed, no more are sent. */
  private void send(CoordinatorCommand command) {
    try {
      channel.sendCommand(command);
    } catch (IOException | RedisFailure e) {
      onFailure.accept(e);
      thread.shutdownNow();
    }
  }
}
