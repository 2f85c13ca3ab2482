package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.loadgen.transport.ClientLoop;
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
public final class SubscriberPool implements ClientControl, AutoCloseable {

  /** Shared by the clients that are traced. */
  private static final long TRACE_BYTES = 128 << 20;

  private record LoopGroup(ClientLoop loop, LatencyRecorder latencies, List<Subscriber> clients) {}

  private final List<LoopGroup> groups = new ArrayList<>();
  private final OrderGraph orders;
  private final int size;
  private final int traced;

  /** Client {@code i} is in room {@code i % rooms}, and a room's clients take the nodes in turn. */
  public SubscriberPool(
      LoadContext context,
      int size,
      int traced,
      Duration warmup,
      long seed,
      ClientLogArchive archive) {
    this.orders = new OrderGraph(context.schedule());
    this.size = size;
    this.traced = traced;
    int threads = Math.min(size, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    for (int i = 0; i < threads; i++) {
      groups.add(
          new LoopGroup(
              new ClientLoop("fanout-clients", context.diagnostics()),
              new LatencyRecorder(context.clock(), warmup.toNanos(), archive),
              new ArrayList<>()));
    }
    SplittableRandom random = new SplittableRandom(seed);
    Consumer<ClientHistory> chapters = archive::addChapter;
    int rooms = context.rooms().size();
    for (int i = 0; i < size; i++) {
      // Every client draws its jitter from the same numbers, whichever shard has it.
      SplittableRandom jitter = random.split();
      if (!context.slice().hasClient(i)) {
        continue;
      }
      LoopGroup group = groups.get((int) ((long) i * threads / size));
      var log = new ClientLog(i, i % rooms, context.schedule(), chapters, orders);
      long traceBytes = i < traced ? TRACE_BYTES / Math.min(size, traced) : 0;
      group.clients.add(
          new Subscriber(group.loop, context, log, group.latencies, jitter, traceBytes));
    }
    tell(
        client -> true,
        client -> {
          int number = client.log().client();
          client.join(number / rooms + client.room, JoinProgress.timeFor(number).toNanos());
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
  public <T> List<T> collect(Predicate<Subscriber> condition, Function<Subscriber, T> what) {
    List<T> all = new ArrayList<>();
    for (LoopGroup group : groups) {
      all.addAll(group.loop.ask(() -> group.clients.stream().filter(condition).map(what).toList()));
    }
    return all;
  }

  public List<Integer> numbersOf(Predicate<Subscriber> condition) {
    return collect(condition, client -> client.log().client());
  }

  /** For reading once they are dismissed. */
  public List<Subscriber> traced() {
    return collect(client -> client.log().client() < traced, client -> client);
  }

  /** For reading once they are dismissed. */
  public OrderGraph orders() {
    return orders;
  }

  public void endSetUp() {
    tell(client -> true, client -> client.trace.endSetUp());
  }

  /** Disconnects everybody. */
  public void dismiss() {
    tell(client -> true, Subscriber::stop);
    groups.forEach(group -> group.loop.post(group.latencies::flush));
  }

  @Override
  public void close() {
    tell(client -> true, Subscriber::stop);
    groups.forEach(group -> group.loop.close());
  }

  private void tell(IntPredicate who, Consumer<Subscriber> order) {
    for (LoopGroup group : groups) {
      group.loop.post(
          () ->
              group.clients.stream()
                  .filter(client -> who.test(client.log().client()))
                  .forEach(order));
    }
  }
}
