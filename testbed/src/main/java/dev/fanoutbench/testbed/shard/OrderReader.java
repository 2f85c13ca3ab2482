package dev.fanoutbench.testbed.shard;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.load.Clients;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.load.ProbeRequest;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads the conductor's orders, and carries out those that cannot wait, on a thread of its own. */
final class OrderReader implements AutoCloseable {
  /** The conductor may first have to find out that another shard is silent. */
  private static final Duration CONDUCTOR_SILENCE = Meeting.SILENCE.multipliedBy(3);

  /** What orders act on, once the shard has made it. */
  private record Running(Clients clients, Consumer<ProbeRequest> prober, RunClock clock) {}

  private final Meeting meeting;
  private final Optional<Target> target;
  private final Consumer<String> giveUp;
  private final BlockingQueue<Order.Cue> cues = new ArrayBlockingQueue<>(8);
  private final Map<Integer, Runnable> undoing = new HashMap<>();
  private final AtomicLong outOfStepNanos = new AtomicLong();
  private final Thread thread;
  private volatile List<Endpoint> liveNodes = List.of();
  private volatile @Nullable Running running;

  OrderReader(
      Meeting meeting, Optional<Target> target, Duration patience, Consumer<String> giveUp) {
    this.meeting = meeting;
    this.target = target;
    this.giveUp = giveUp;
    thread = Threads.start("fanout-orders", () -> follow(patience));
  }

  List<Endpoint> liveNodes() {
    return liveNodes;
  }

  void serve(Clients clients, Consumer<ProbeRequest> prober, RunClock clock) {
    running = new Running(clients, prober, clock);
  }

  /** Without a conductor, the shard gives up, which interrupts this wait. */
  <C extends Order.Cue> C await(Class<C> cue) throws InterruptedException {
    return cue.cast(cues.take());
  }

  /** The most by which this shard's clock differed from the conductor's, as orders came. */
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
        for (Order order : meeting.ordersAfter(read)) {
          obey(order);
          read++;
          heardNanos = System.nanoTime();
        }
        Duration limit = read == 0 ? patience : CONDUCTOR_SILENCE;
        if (System.nanoTime() - heardNanos > limit.toNanos()) {
          giveUp.accept(
              (read == 0
                      ? "nobody came to collect the run at " + meeting.place() + " within "
                      : "the conductor gave no sign of life for ")
                  + Units.format(limit));
          return;
        }
      }
    } catch (IOException | RuntimeException e) {
      giveUp.accept("cannot follow the conductor: " + Failures.rootMessage(e));
    }
  }

  private void obey(Order order) {
    if (order instanceof Order.Begin begin) {
      learn(begin.nodes());
    }
    Running now = running;
    if (order instanceof Order.Cue cue) {
      cues.add(cue);
    } else if (order instanceof Order.Nodes nodes) {
      learn(nodes.live());
    } else if (order instanceof Order.CallOff) {
      giveUp.accept("the conductor called the run off");
    } else if (now != null) {
      act(order, now);
    }
  }

  private void act(Order order, Running on) {
    if (order instanceof Order.Pulse pulse) {
      on.clock.follow(pulse.faults());
      outOfStepNanos.accumulateAndGet(Math.abs(on.clock.nowNanos() - pulse.atNanos()), Math::max);
    } else if (order instanceof Order.Probe probe) {
      on.prober.accept(probe.request());
    } else if (order instanceof Order.Disturb disturb) {
      BitSet who = BitSet.valueOf(disturb.clients());
      Long rate = disturb.bytesPerSecond();

      undoing.put(
          disturb.number(),
          rate == null ? on.clients.sendAway(who) : on.clients.slowDown(who, rate));
    } else if (order instanceof Order.Undo undo) {
      requireNonNull(undoing.remove(undo.number())).run();
    }
  }

  private void learn(List<Place> live) {
    liveNodes = live.stream().map(place -> place.endpoint(target)).toList();
  }
}
