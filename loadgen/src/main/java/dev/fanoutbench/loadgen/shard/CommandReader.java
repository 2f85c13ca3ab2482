package dev.fanoutbench.loadgen.shard;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.Flakiness;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.target.EndpointSpec;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.run.RunClock;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the coordinator's commands on its own thread. Queues barriers, and executes the rest. */
final class CommandReader implements AutoCloseable {
  /** Longer than a shard's timeout, since the coordinator may first have to detect a dead shard. */
  private static final Duration COORDINATOR_TIMEOUT = ControlChannel.PEER_TIMEOUT.multipliedBy(3);

  /** The objects that commands act on, once the shard has created them. */
  private record AttachedLoad(
      ClientControl clients, Consumer<ProbeRequest> probeSender, RunClock clock) {}

  private final ControlChannel channel;
  private final Function<EndpointSpec, NodeEndpoint> resolver;
  private final Consumer<String> abort;
  private final BlockingQueue<CoordinatorCommand.Barrier> barriers = new ArrayBlockingQueue<>(8);
  private final Map<Integer, Runnable> undoActions = new HashMap<>();
  private final AtomicLong maxClockSkewNanos = new AtomicLong();
  private final Thread thread;
  private volatile List<NodeEndpoint> liveNodes = List.of();
  private volatile @Nullable AttachedLoad attached;

  CommandReader(
      ControlChannel channel,
      Function<EndpointSpec, NodeEndpoint> resolver,
      Duration arrivalTimeout,
      Consumer<String> abort) {
    this.channel = channel;
    this.resolver = resolver;
    this.abort = abort;
    thread = Threads.start("fanout-shard-commands", () -> readCommands(arrivalTimeout));
  }

  List<NodeEndpoint> liveNodes() {
    return liveNodes;
  }

  void attach(ClientControl clients, Consumer<ProbeRequest> probeSender, RunClock clock) {
    attached = new AttachedLoad(clients, probeSender, clock);
  }

  /** Waits for the next barrier. If the coordinator is lost, the shard's abort interrupts this. */
  <C extends CoordinatorCommand.Barrier> C await(Class<C> type) throws InterruptedException {
    return type.cast(barriers.take());
  }

  /** Returns the largest difference seen between this shard's clock and the coordinator's. */
  Duration maxClockSkew() {
    return Duration.ofNanos(maxClockSkewNanos.get());
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void readCommands(Duration arrivalTimeout) {
    long read = 0;
    long lastCommandNanos = System.nanoTime();
    try {
      while (!Thread.currentThread().isInterrupted()) {
        for (CoordinatorCommand command : channel.commandsAfter(read)) {
          dispatch(command);
          read++;
          lastCommandNanos = System.nanoTime();
        }
        Duration limit = read == 0 ? arrivalTimeout : COORDINATOR_TIMEOUT;
        if (System.nanoTime() - lastCommandNanos > limit.toNanos()) {
          abort.accept(
              (read == 0
                      ? "no coordinator appeared at " + channel.displayUrl() + " within "
                      : "the coordinator sent no heartbeat for ")
                  + Units.format(limit));
          return;
        }
      }
    } catch (IOException | RuntimeException e) {
      abort.accept("cannot read the coordinator's commands: " + Failures.rootMessage(e));
    }
  }

  private void dispatch(CoordinatorCommand command) {
    if (command instanceof CoordinatorCommand.Begin begin) {
      updateLiveNodes(begin.nodes());
    }
    AttachedLoad now = attached;
    if (command instanceof CoordinatorCommand.Barrier barrier) {
      barriers.add(barrier);
    } else if (command instanceof CoordinatorCommand.LiveNodes nodes) {
      updateLiveNodes(nodes.live());
    } else if (command instanceof CoordinatorCommand.Abort) {
      abort.accept("the coordinator aborted the run");
    } else if (now != null) {
      execute(command, now);
    }
  }

  private void execute(CoordinatorCommand command, AttachedLoad load) {
    if (command instanceof CoordinatorCommand.ClockSync clockSync) {
      load.clock.follow(clockSync.faults());
      maxClockSkewNanos.accumulateAndGet(
          Math.abs(load.clock.nowNanos() - clockSync.atNanos()), Math::max);
    } else if (command instanceof CoordinatorCommand.Probe probe) {
      load.probeSender.accept(probe.request());
    } else if (command instanceof CoordinatorCommand.DisturbClients disturb) {
      BitSet selected = BitSet.valueOf(disturb.clients());
      Long rate = disturb.bytesPerSecond();
      Flakiness flakiness = disturb.flakiness();

      undoActions.put(
          disturb.number(),
          rate != null
              ? load.clients.throttle(selected, rate)
              : flakiness != null
                  ? load.clients.makeFlaky(selected, flakiness)
                  : load.clients.disconnect(selected));
    } else if (command instanceof CoordinatorCommand.UndoDisturbance undo) {
      requireNonNull(undoActions.remove(undo.number())).run();
    }
  }

  private void updateLiveNodes(List<EndpointSpec> live) {
    liveNodes = live.stream().map(resolver).toList();
  }
}
