package dev.fanoutbench.loadgen.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.loadgen.client.ClientControl;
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

/**
 * Posts the coordinator's orders, and keeps the shards told of nodes, faults and time. Thread-safe.
 */
final class CommandSender implements ClientControl, AutoCloseable {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(5);
  private static final long PULSE_NANOS = SECONDS.toNanos(1);

  private final ControlChannel channel;
  private final LoadContext context;
  private final int clients;
  private final Target target;
  private final Consumer<Exception> onFailure;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-shard-commands");
  private final AtomicInteger disturbances = new AtomicInteger();
  private List<NodeEndpoint> toldNodes = List.of();
  private RunClock.Faults toldFaults;
  private long pulsedNanos = System.nanoTime();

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
    this.toldFaults = context.clock().faults();
  }

  void begin(ShardConfig config) {
    thread.execute(
        Threads.reportingFailures(
            () -> {
              toldNodes = context.liveNodes().get();
              send(new CoordinatorCommand.Begin(config, endpoints()));
              var unused = Threads.repeat(thread, LOOK_INTERVAL, this::look);
            }));
  }

  void post(CoordinatorCommand command) {
    thread.execute(Threads.reportingFailures(() -> send(command)));
  }

  @Override
  public int size() {
    return clients;
  }

  @Override
  public Runnable slowDown(BitSet who, long bytesPerSecond) {
    return disturb(who, bytesPerSecond);
  }

  @Override
  public Runnable sendAway(BitSet who) {
    return disturb(who, null);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    Threads.awaitEnd(thread, RedisClient.REPLY_TIMEOUT);
  }

  private Runnable disturb(BitSet who, @Nullable Long bytesPerSecond) {
    int number = disturbances.incrementAndGet();
    post(new CoordinatorCommand.Disturb(number, who.toByteArray(), bytesPerSecond));
    return () -> post(new CoordinatorCommand.Undo(number));
  }

  private void look() {
    RunClock.Faults faults = context.clock().faults();
    if (!faults.equals(toldFaults) || System.nanoTime() - pulsedNanos > PULSE_NANOS) {
      toldFaults = faults;
      pulsedNanos = System.nanoTime();
      send(new CoordinatorCommand.ClockSync(context.clock().nowNanos(), faults));
    }
    List<NodeEndpoint> live = context.liveNodes().get();
    if (!live.equals(toldNodes)) {
      toldNodes = live;
      send(new CoordinatorCommand.Nodes(endpoints()));
    }
  }

  private List<EndpointSpec> endpoints() {
    return toldNodes.stream().map(node -> target.describe(node, context.rooms())).toList();
  }

  /** After an order that did not get through, none is sent. */
  private void send(CoordinatorCommand command) {
    try {
      channel.post(command);
    } catch (IOException | RedisFailure e) {
      onFailure.accept(e);
      thread.shutdownNow();
    }
  }
}
