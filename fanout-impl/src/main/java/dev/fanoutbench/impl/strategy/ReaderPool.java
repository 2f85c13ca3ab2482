package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Spreads rooms over reader threads, and polls them once a second. Thread-safe. */
public final class ReaderPool<T extends RoomReadState> implements AutoCloseable {
  /** Waking a blocked read costs Redis about a microsecond for each stream in it. */
  private static final int ROOMS_PER_READER = 100;

  private static final int MAX_READERS = 32;
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  private final RedisClient redis;
  private final CommandPipeline chores;
  private final Supplier<BatchRead<T>> newRead;
  private final Duration block;
  private final List<ReaderThread<T>> readers = new CopyOnWriteArrayList<>();
  private final Future<?> polling;
  private boolean closed;

  public ReaderPool(
      RedisClient redis, CommandPipeline chores, Duration block, Supplier<BatchRead<T>> newRead) {
    this.redis = redis;
    this.chores = chores;
    this.block = block;
    this.newRead = newRead;
    this.polling = redis.every(ReadOptions.POLL_INTERVAL, this::poll);
  }

  public synchronized void add(T tap) {
    readers.removeIf(reader -> reader.taps().isEmpty());
    if (!closed && !choose(tap.key).map(reader -> reader.add(tap)).orElse(false)) {
      readers.add(new ReaderThread<>(redis, chores, newRead.get(), block, tap));
    }
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    polling.cancel(false);
    readers.forEach(ReaderThread::stop);
    long deadline = System.nanoTime() + CLOSE_TIMEOUT.toNanos();
    readers.forEach(reader -> reader.awaitEnd(Duration.ofNanos(deadline - System.nanoTime())));
  }

  private Optional<ReaderThread<T>> choose(String key) {
    int slot = redis.slot(key);
    return find(taps -> taps.stream().anyMatch(tap -> tap.key.equals(key)))
        .or(
            () ->
                find(
                    taps ->
                        taps.size() < ROOMS_PER_READER
                            && taps.stream().allMatch(tap -> redis.slot(tap.key) == slot)))
        .or(
            () ->
                readers.size() < MAX_READERS
                    ? Optional.empty()
                    : readers.stream().min(Comparator.comparingInt(each -> each.taps().size())));
  }

  private Optional<ReaderThread<T>> find(Predicate<List<T>> suits) {
    return readers.stream().filter(reader -> suits.test(reader.taps())).findFirst();
  }

  private void poll() {
    for (ReaderThread<T> reader : readers) {
      reader.taps().stream().filter(tap -> !tap.isClosed()).forEach(RoomReadState::poll);
    }
  }
}
