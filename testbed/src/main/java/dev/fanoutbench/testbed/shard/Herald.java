package dev.fanoutbench.testbed.shard;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.testbed.load.Clients;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Posts the conductor's orders, and keeps the shards told of nodes, faults and time. Thread-safe.
 */
final class Herald implements Clients, AutoCloseable {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(5);
  private static final long PULSE_NANOS = SECONDS.toNanos(1);

  private final Meeting meeting;
  private final Venue venue;
  private final int clients;
  private final Optional<Target> target;
  private final Consumer<Exception> onFailure;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-herald");
  private final AtomicInteger disturbances = new AtomicInteger();
  private List<Endpoint> toldNodes = List.of();
  private RunClock.Faults toldFaults;
  private long pulsedNanos = System.nanoTime();

  Herald(
      Meeting meeting,
      Venue venue,
      int clients,
      Optional<Target> target,
      Consumer<Exception> onFailure) {
    this.meeting = meeting;
    this.venue = venue;
    this.clients = clients;
    this.target = target;
    this.onFailure = onFailure;
    this.toldFaults = venue.clock().faults();
  }

  void begin(Brief brief) {
    thread.execute(
        Threads.loud(
            () -> {
              toldNodes = venue.liveNodes().get();
              send(new Order.Begin(brief, places()));
              var unused = Threads.repeat(thread, LOOK_INTERVAL, this::look);
            }));
  }

  void post(Order order) {
    thread.execute(Threads.loud(() -> send(order)));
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
    Threads.awaitEnd(thread, Redis.REPLY_TIMEOUT);
  }

  private Runnable disturb(BitSet who, @Nullable Long bytesPerSecond) {
    int number = disturbances.incrementAndGet();
    post(new Order.Disturb(number, who.toByteArray(), bytesPerSecond));
    return () -> post(new Order.Undo(number));
  }

  private void look() {
    RunClock.Faults faults = venue.clock().faults();
    if (!faults.equals(toldFaults) || System.nanoTime() - pulsedNanos > PULSE_NANOS) {
      toldFaults = faults;
      pulsedNanos = System.nanoTime();
      send(new Order.Pulse(venue.clock().nowNanos(), faults));
    }
    List<Endpoint> live = venue.liveNodes().get();
    if (!live.equals(toldNodes)) {
      toldNodes = live;
      send(new Order.Nodes(places()));
    }
  }

  private List<Place> places() {
    return toldNodes.stream().map(node -> Place.of(node, venue.rooms(), target)).toList();
  }

  /** After an order that did not get through, none is sent. */
  private void send(Order order) {
    try {
      meeting.post(order);
    } catch (IOException | RedisFailure e) {
      onFailure.accept(e);
      thread.shutdownNow();
    }
  }
}
