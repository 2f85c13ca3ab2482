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
  private final Supplier<@Nullable ClientConnection> socket;
  private final List<Long> limits = new ArrayList<>(0);
  private @Nullable Future<?> pause;

  public ReadThrottle(ClientLoop loop, Supplier<@Nullable ClientConnection> socket) {
    this.loop = loop;
    this.socket = socket;
  }

  /** Adds a limit. The lowest active limit applies, and 0 stalls the client. */
  public void addLimit(long bytesPerSecond) {
    limits.add(bytesPerSecond);
    apply();
  }

  public void removeLimit(long bytesPerSecond) {
    limits.remove(Long.valueOf(bytesPerSecond));
    endPause();
  }

  /** Pauses reading for as long as these bytes should have taken at the limited rate. */
  public void onRead(int bytes) {
    long bytesPerSecond = limits.isEmpty() ? 0 : Collections.min(limits);
    if (bytesPerSecond > 0 && pause == null) {
      pause = loop.schedule(SECONDS.toNanos(bytes) / bytesPerSecond, this::endPause);
      apply();
    }
  }

  public boolean isLimited() {
    return !limits.isEmpty();
  }

  public void apply() {
    ClientConnection open = socket.get();
    if (open != null) {
      open.setReading(pause == null && !limits.contains(0L));
    }
  }

  private void endPause() {
    if (pause != null) {
      pause.cancel(false);
      pause = null;
    }
    apply();
  }
}
