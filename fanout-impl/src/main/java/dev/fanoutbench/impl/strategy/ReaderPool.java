package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Spreads rooms over reader threads, and polls them once a second, parked or not. Thread-safe. */
public final class ReaderPool<T extends RoomReadState> implements AutoCloseable {
  /** Waking a blocked read costs Redis about a microsecond for each stream in it. */
  private static final int ROOMS_PER_READER = 100;

  private static final int MAX_READERS = 32;

  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final RedisClient redis;
  private final CommandPipeline pipeline;
  private final Supplier<BatchRead<T>> newRead;
  private final Duration block;
  private final List<ReaderThread<T>> readers = new CopyOnWriteArrayList<>();
  private final RoomPoller poller;
  private boolean closed;

  public ReaderPool(
      RedisClient redis, CommandPipeline pipeline, Duration block, Supplier<BatchRead<T>> newRead) {
    this.redis = redis;
    this.pipeline = pipeline;
    this.block = block;
    this.newRead = newRead;
    this.poller = new RoomPoller(redis);
  }

  public void add(T state) {
    poller.add(state);
    assign(state);
  }

  /** Adds a room that starts out parked. */
  public void addParked(T state) {
    state.parkUnprepared(() -> assign(state));
    poller.add(state);
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    poller.close();
    readers.forEach(ReaderThread::stop);
    long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    readers.forEach(
        reader -> reader.awaitTermination(Duration.ofNanos(deadline - System.nanoTime())));
  }

  private synchronized void assign(T state) {
    readers.removeIf(reader -> reader.size() == 0);
    if (!closed && !choose(state.key).map(reader -> reader.add(state)).orElse(false)) {
      readers.add(new ReaderThread<>(redis, pipeline, newRead.get(), block, this::assign, state));
    }
  }

  private Optional<ReaderThread<T>> choose(String key) {
    int slot = redis.slot(key);
    return find(reader -> reader.holds(key))
        .or(() -> find(reader -> reader.size() < ROOMS_PER_READER && reader.readsOnly(slot)))
        .or(
            () ->
                readers.size() < MAX_READERS
                    ? Optional.empty()
                    : readers.stream().min(Comparator.comparingInt(ReaderThread::size)));
  }

  private Optional<ReaderThread<T>> find(Predicate<ReaderThread<T>> matches) {
    return readers.stream().filter(matches).findFirst();
  }
}
