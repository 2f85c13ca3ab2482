package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.ledger.ClientLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** All the clients of a run, on a few threads. Thread-safe. */
public final class Audience implements AutoCloseable {
  /** Keeps the first calls within the nodes' accept queues. */
  private static final long JOIN_INTERVAL_NANOS = 200_000;

  /** Shared by the clients that are traced. */
  private static final long TRACE_BYTES = 128 << 20;

  private record Section(ClientLoop loop, LatencyRecorder latencies, List<Subscriber> clients) {}

  private final List<Section> sections = new ArrayList<>();
  private final int size;

  /** Client {@code i} is in room {@code i % rooms}, and a room's clients take the nodes in turn. */
  Audience(
      Venue venue,
      int size,
      int traced,
      Duration warmup,
      long seed,
      LatencyRecorder.Sink latencies) {
    this.size = size;
    int threads = Math.min(size, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    for (int i = 0; i < threads; i++) {
      sections.add(
          new Section(
              new ClientLoop("fanout-clients", venue.remarks()),
              new LatencyRecorder(venue.clock(), warmup.toNanos(), latencies),
              new ArrayList<>()));
    }
    SplittableRandom random = new SplittableRandom(seed);
    int rooms = venue.rooms().size();
    for (int i = 0; i < size; i++) {
      Section section = sections.get((int) ((long) i * threads / size));
      var log = new ClientLog(i, i % rooms, venue.schedule());
      long traceBytes = i < traced ? TRACE_BYTES / Math.min(size, traced) : 0;
      section.clients.add(
          new Subscriber(section.loop, venue, log, section.latencies, random.split(), traceBytes));
    }
    tell(
        client -> true,
        client -> {
          int number = client.log().client();
          client.join(number / rooms + client.room, number * JOIN_INTERVAL_NANOS);
        });
  }

  public int size() {
    return size;
  }

  /** These clients read no faster than this, or with 0 not at all, until the result is run. */
  public Runnable slowDown(IntPredicate who, long bytesPerSecond) {
    tell(who, client -> client.throttle().limit(bytesPerSecond));
    return () -> tell(who, client -> client.throttle().lift(bytesPerSecond));
  }

  /** These clients hang up. When the result is run, they all come back at once. */
  public Runnable sendAway(IntPredicate who) {
    tell(who, Subscriber::leave);
    return () -> tell(who, Subscriber::comeBack);
  }

  /** Something of each client that meets a condition, read on the client's own thread. */
  <T> List<T> collect(Predicate<Subscriber> condition, Function<Subscriber, T> what) {
    List<T> all = new ArrayList<>();
    for (Section section : sections) {
      all.addAll(
          section.loop.ask(() -> section.clients.stream().filter(condition).map(what).toList()));
    }
    return all;
  }

  List<Integer> numbersOf(Predicate<Subscriber> condition) {
    return collect(condition, client -> client.log().client());
  }

  void endSetUp() {
    tell(client -> true, client -> client.transcript.endSetUp());
  }

  /** Disconnects everybody, and hands over what they saw. */
  List<ClientLog> dismiss() {
    tell(client -> true, Subscriber::stop);
    sections.forEach(section -> section.loop.post(section.latencies::flush));
    return collect(client -> true, Subscriber::log);
  }

  @Override
  public void close() {
    tell(client -> true, Subscriber::stop);
    sections.forEach(section -> section.loop.close());
  }

  private void tell(IntPredicate who, Consumer<Subscriber> order) {
    for (Section section : sections) {
      section.loop.post(
          () ->
              section.clients.stream()
                  .filter(client -> who.test(client.log().client()))
                  .forEach(order));
    }
  }
}
