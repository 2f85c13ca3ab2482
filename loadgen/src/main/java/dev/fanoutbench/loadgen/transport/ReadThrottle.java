package dev.fanoutbench.loadgen.transport;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a client read slowly, or not at all. Belongs to its loop's thread. */
public final class ReadThrottle {
  private final ClientLoop loop;
  private final Supplier<@Nullable ClientWebSocket> socket;
  private final List<Long> limits = new ArrayList<>(0);
  private @Nullable Future<?> rest;

  public ReadThrottle(ClientLoop loop, Supplier<@Nullable ClientWebSocket> socket) {
    this.loop = loop;
    this.socket = socket;
  }

  /** The lowest of the limits in force counts; 0 is a stall. */
  public void limit(long bytesPerSecond) {
    limits.add(bytesPerSecond);
    apply();
  }

  public void lift(long bytesPerSecond) {
    limits.remove(Long.valueOf(bytesPerSecond));
    wake();
  }

  /** After each read, a slow client rests for as long as those bytes should have taken. */
  public void spend(int bytes) {
    long bytesPerSecond = limits.isEmpty() ? 0 : Collections.min(limits);
    if (bytesPerSecond > 0 && rest == null) {
      rest = loop.after(SECONDS.toNanos(bytes) / bytesPerSecond, this::wake);
      apply();
    }
  }

  public void apply() {
    ClientWebSocket open = socket.get();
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
