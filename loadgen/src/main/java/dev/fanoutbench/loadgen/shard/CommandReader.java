package dev.fanoutbench.loadgen.shard;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.loadgen.client.ClientControl;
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

/**
 * Reads the coordinator's orders, and carries out those that cannot wait, on a thread of its own.
 */
final class CommandReader implements AutoCloseable {
  /** The coordinator may first have to find out that another shard is silent. */
  private static final Duration CONDUCTOR_SILENCE = ControlChannel.SILENCE.multipliedBy(3);

  /** What orders act on, once the shard has made it. */
  private record Running(ClientControl clients, Consumer<ProbeRequest> prober, RunClock clock) {}

  private final ControlChannel channel;
  private final Function<EndpointSpec, NodeEndpoint> resolver;
  private final Consumer<String> giveUp;
  private final BlockingQueue<CoordinatorCommand.Barrier> barriers = new ArrayBlockingQueue<>(8);
  private final Map<Integer, Runnable> undoing = new HashMap<>();
  private final AtomicLong outOfStepNanos = new AtomicLong();
  private final Thread thread;
  private volatile List<NodeEndpoint> liveNodes = List.of();
  private volatile @Nullable Running running;

  CommandReader(
      ControlChannel channel,
      Function<EndpointSpec, NodeEndpoint> resolver,
      Duration patience,
      Consumer<String> giveUp) {
    this.channel = channel;
    this.resolver = resolver;
    this.giveUp = giveUp;
    thread = Threads.start("fanout-shard-commands", () -> follow(patience));
  }

  List<NodeEndpoint> liveNodes() {
    return liveNodes;
  }

  void serve(ClientControl clients, Consumer<ProbeRequest> prober, RunClock clock) {
    running = new Running(clients, prober, clock);
  }

  /** Without a coordinator, the shard gives up, which interrupts this wait. */
  <C extends CoordinatorCommand.Barrier> C await(Class<C> cue) throws InterruptedException {
    return cue.cast(barriers.take());
  }

  /** The most by which this shard's clock differed from the coordinator's, as orders came. */
  Duration outOfStep() {
    return Duration.ofNanos(outOfStepNanos.get());
  }

  @Override
  public void close() {
    thread.interrupt();
  }

  private void follow(Duration patience) {
    long read = 0;
    long heardNanos = System.nanoTime();
    try {
      while (!Thread.currentThread().isInterrupted()) {
        for (CoordinatorCommand command : channel.commandsAfter(read)) {
          obey(command);
          read++;
          heardNanos = System.nanoTime();
        }
        Duration limit = read == 0 ? patience : CONDUCTOR_SILENCE;
        if (System.nanoTime() - heardNanos > limit.toNanos()) {
          giveUp.accept(
              (read == 0
                      ? "nobody came to collect the run at " + channel.place() + " within "
                      : "the coordinator gave no sign of life for ")
                  + Units.format(limit));
          return;
        }
      }
    } catch (IOException | RuntimeException e) {
      giveUp.accept("cannot follow the coordinator: " + Failures.rootMessage(e));
    }
  }

  private void obey(CoordinatorCommand command) {
    if (command instanceof CoordinatorCommand.Begin begin) {
      learn(begin.nodes());
    }
    Running now = running;
    if (command instanceof CoordinatorCommand.Barrier barrier) {
      barriers.add(barrier);
    } else if (command instanceof CoordinatorCommand.Nodes nodes) {
      learn(nodes.live());
    } else if (command instanceof CoordinatorCommand.Abort) {
      giveUp.accept("the coordinator aborted the run");
    } else if (now != null) {
      act(command, now);
    }
  }

  private void act(CoordinatorCommand command, Running on) {
    if (command instanceof CoordinatorCommand.ClockSync clockSync) {
      on.clock.follow(clockSync.faults());
      outOfStepNanos.accumulateAndGet(
          Math.abs(on.clock.nowNanos() - clockSync.atNanos()), Math::max);
    } else if (command instanceof CoordinatorCommand.Probe probe) {
      on.prober.accept(probe.request());
    } else if (command instanceof CoordinatorCommand.Disturb disturb) {
      BitSet who = BitSet.valueOf(disturb.clients());
      Long rate = disturb.bytesPerSecond();

      undoing.put(
          disturb.number(),
          rate == null ? on.clients.sendAway(who) : on.clients.slowDown(who, rate));
    } else if (command instanceof CoordinatorCommand.Undo undo) {
      requireNonNull(undoing.remove(undo.number())).run();
    }
  }

  private void learn(List<EndpointSpec> live) {
    liveNodes = live.stream().map(resolver).toList();
  }
}
