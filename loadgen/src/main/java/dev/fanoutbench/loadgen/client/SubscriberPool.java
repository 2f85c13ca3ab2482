package dev.fanoutbench.loadgen.client;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

/** The harness's own clients, on a few threads. Thread-safe. */
public final class SubscriberPool implements ClientPool<Subscriber> {
  private record LoopGroup(ClientLoop loop, LatencyRecorder latencies, List<Subscriber> clients) {}

  private final List<LoopGroup> groups = new ArrayList<>();
  private final List<Future<?>> tickers = new ArrayList<>();
  private final OrderGraph orderGraph;
  private final int size;

  /** Starts the clients. Each room's clients are spread over the nodes round-robin. */
  public SubscriberPool(
      LoadContext context,
      int size,
      int traced,
      Duration warmup,
      long seed,
      ClientLogArchive archive) {
    this.orderGraph = new OrderGraph(context.schedule());
    this.size = size;
    int threads = Math.min(size, Math.max(1, Runtime.getRuntime().availableProcessors() / 2));
    for (int i = 0; i < threads; i++) {
      groups.add(
          new LoopGroup(
              new ClientLoop("fanout-clients", context.diagnostics()),
              new LatencyRecorder(context.clock(), warmup.toNanos(), archive),
              new ArrayList<>()));
    }
    SplittableRandom random = new SplittableRandom(seed);
    Consumer<ClientHistory> segments = archive::addSegment;

    for (int i = 0; i < size; i++) {
      // Split for every client, so that its jitter is the same whichever shard runs it.
      SplittableRandom jitter = random.split();
      if (!context.slice().hasClient(i)) {
        continue;
      }
      LoopGroup group = groups.get((int) ((long) i * threads / size));
      var recorder = new ClientRecorder(context, i, segments, orderGraph, group.latencies);
      group.clients.add(
          new Subscriber(
              group.loop,
              context,
              recorder,
              jitter,
              FrameTrace.bytesOf(i, Math.min(size, traced))));
    }
    forEachClient(
        client -> true,
        client ->
            client.join(
                context.subscriptions().placeOf(client.number()),
                JoinProgress.rampUpTime(client.number()).toNanos()
                    * context.subscriptions().population().roomsPerClient()));
    if (context.sharesConnections()) {
      groups.forEach(
          group ->
              tickers.add(
                  group.loop.repeat(
                      RoomMover.INTERVAL,
                      () -> {
                        long nowNanos = context.clock().nowNanos();
                        group.clients.forEach(client -> client.tick(nowNanos));
                      })));
    }
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Runnable throttle(BitSet selected, long bytesPerSecond) {
    forEachClient(selected::get, client -> client.throttle().addLimit(bytesPerSecond));
    return () ->
        forEachClient(selected::get, client -> client.throttle().removeLimit(bytesPerSecond));
  }

  @Override
  public Runnable disconnect(BitSet selected) {
    forEachClient(selected::get, client -> client.drop());
    return () -> forEachClient(selected::get, Subscriber::rejoin);
  }

  @Override
  public Runnable makeFlaky(BitSet selected, Flakiness flakiness) {
    Map<Integer, FlakyConnection> flaky = new ConcurrentHashMap<>();
    forEachClient(
        selected::get,
        client -> flaky.put(client.number(), new FlakyConnection(client, flakiness)));
    return () ->
        forEachClient(selected::get, client -> requireNonNull(flaky.get(client.number())).stop());
  }

  @Override
  public <T> List<T> collect(
      Predicate<? super Subscriber> condition, Function<? super Subscriber, T> mapper) {
    List<T> all = new ArrayList<>();
    for (LoopGroup group : groups) {
      all.addAll(
          group.loop.call(() -> group.clients.stream().filter(condition).<T>map(mapper).toList()));
    }
    return all;
  }

  @Override
  public OrderGraph orderGraph() {
    return orderGraph;
  }

  @Override
  public void endSetUp() {
    forEachClient(client -> true, client -> client.trace.endSetUp());
  }

  @Override
  public void disconnectAll() {
    tickers.forEach(ticker -> ticker.cancel(false));
    forEachClient(client -> true, Subscriber::stop);
    groups.forEach(group -> group.loop.execute(group.latencies::flush));
  }

  @Override
  public void close() {
    forEachClient(client -> true, Subscriber::stop);
    groups.forEach(group -> group.loop.close());
  }

  private void forEachClient(IntPredicate selected, Consumer<Subscriber> action) {
    for (LoopGroup group : groups) {
      group.loop.execute(
          () ->
              group.clients.stream()
                  .filter(client -> selected.test(client.number()))
                  .forEach(action));
    }
  }
}
