package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.ledger.ClientLog;
import dev.fanoutbench.testbed.ledger.OrderGraph;
import dev.fanoutbench.testbed.ledger.Testimony;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** The clients of this process, on a few threads. Thread-safe. */
final class Audience implements Clients, AutoCloseable {

  /** Shared by the clients that are traced. */
  private static final long TRACE_BYTES = 128 << 20;

  private record Section(ClientLoop loop, LatencyRecorder latencies, List<Subscriber> clients) {}

  private final List<Section> sections = new ArrayList<>();
  private final OrderGraph orders;
  private final int size;
  private final int traced;

  /** Client {@code i} is in room {@code i % rooms}, and a room's clients take the nodes in turn. */
  Audience(Venue venue, int size, int traced, Duration warmup, long seed, LogArchive archive) {
    this.orders = new OrderGraph(venue.schedule());
    this.size = size;
    this.traced = traced;
    int threads = Math.min(size, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    for (int i = 0; i < threads; i++) {
      sections.add(
          new Section(
              new ClientLoop("fanout-clients", venue.remarks()),
              new LatencyRecorder(venue.clock(), warmup.toNanos(), archive),
              new ArrayList<>()));
    }
    SplittableRandom random = new SplittableRandom(seed);
    Consumer<Testimony> chapters = archive::addChapter;
    int rooms = venue.rooms().size();
    for (int i = 0; i < size; i++) {
      // Every client draws its jitter from the same numbers, whichever shard has it.
      SplittableRandom jitter = random.split();
      if (!venue.hand().hasClient(i)) {
        continue;
      }
      Section section = sections.get((int) ((long) i * threads / size));
      var log = new ClientLog(i, i % rooms, venue.schedule(), chapters, orders);
      long traceBytes = i < traced ? TRACE_BYTES / Math.min(size, traced) : 0;
      section.clients.add(
          new Subscriber(section.loop, venue, log, section.latencies, jitter, traceBytes));
    }
    tell(
        client -> true,
        client -> {
          int number = client.log().client();
          client.join(number / rooms + client.room, Joining.timeFor(number).toNanos());
        });
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Runnable slowDown(BitSet who, long bytesPerSecond) {
    tell(who::get, client -> client.throttle().limit(bytesPerSecond));
    return () -> tell(who::get, client -> client.throttle().lift(bytesPerSecond));
  }

  @Override
  public Runnable sendAway(BitSet who) {
    tell(who::get, Subscriber::leave);
    return () -> tell(who::get, Subscriber::comeBack);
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

  /** For reading once they are dismissed. */
  List<Subscriber> traced() {
    return collect(client -> client.log().client() < traced, client -> client);
  }

  /** For reading once they are dismissed. */
  OrderGraph orders() {
    return orders;
  }

  void endSetUp() {
    tell(client -> true, client -> client.transcript.endSetUp());
  }

  /** Disconnects everybody. */
  void dismiss() {
    tell(client -> true, Subscriber::stop);
    sections.forEach(section -> section.loop.post(section.latencies::flush));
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
