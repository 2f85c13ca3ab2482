package dev.fanoutbench.testbed.load;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a client read slowly, or not at all. Belongs to its loop's thread. */
final class Throttle {
  private final ClientLoop loop;
  private final Supplier<@Nullable WebSocket> socket;
  private final List<Long> limits = new ArrayList<>(0);
  private @Nullable Future<?> rest;

  Throttle(ClientLoop loop, Supplier<@Nullable WebSocket> socket) {
    this.loop = loop;
    this.socket = socket;
  }

  /** The lowest of the limits in force counts; 0 is a stall. */
  void limit(long bytesPerSecond) {
    limits.add(bytesPerSecond);
    apply();
  }

  void lift(long bytesPerSecond) {
    limits.remove(Long.valueOf(bytesPerSecond));
    wake();
  }

  /** After each read, a slow client rests for as long as those bytes should have taken. */
  void spend(int bytes) {
    long bytesPerSecond = limits.isEmpty() ? 0 : Collections.min(limits);
    if (bytesPerSecond > 0 && rest == null) {
      rest = loop.after(SECONDS.toNanos(bytes) / bytesPerSecond, this::wake);
      apply();
    }
  }

  void apply() {
    WebSocket open = socket.get();
    if (open != null) {
      open.setReading(rest == null && !limits.contains(0L));
    }
  }

  private void wake() {
    if (rest != null) {
      rest.cancel(false);
      rest = null;
    }
    apply();
  }
}
