package dev.fanoutbench.loadgen.program;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;

/**
 * Tells a slow program from a slow server. Ten times a second it notes a message that passes the
 * proxy, and measures how long the program takes to report it. It sees no message that is
 * compressed or encrypted. Thread-safe.
 */
final class LagMeter {
  private static final long SAMPLE_NANOS = MILLISECONDS.toNanos(100);

  /** The same limit as for the generator's own lag behind its schedule. */
  private static final Duration LATE = Duration.ofMillis(250);

  private static final double MAX_LATE_SHARE = 0.05;
  private static final int MIN_LATE_SAMPLES = 5;
  private static final int MAX_SILENT_SAMPLES = 20;
  private static final int MAX_PENDING = 1024;
  private static final int SCAN_BYTES = 4096;

  private final Marker marker;
  private final LongSupplier systemNanos;
  private final byte[] scanned = new byte[SCAN_BYTES];

  /** When each sampled message passed, oldest first. A library may never report one. */
  private final Map<Long, Long> pending = new LinkedHashMap<>();

  private volatile long nextSampleNanos;
  private boolean sawMessage;
  private int silentSamples;
  private int longestSilentSamples;
  private int reported;
  private int late;
  private long longestNanos;

  LagMeter(Marker marker, LongSupplier systemNanos) {
    this.marker = marker;
    this.systemNanos = systemNanos;
    this.nextSampleNanos = systemNanos.getAsLong();
  }

  /** Takes bytes that a node sends to the program. */
  void onPassed(ByteBuffer bytes) {
    long now = systemNanos.getAsLong();
    if (now - nextSampleNanos >= 0) {
      sample(bytes, now);
    }
  }

  /** Notes that the program has printed an event of any kind. */
  synchronized void onEvent() {
    silentSamples = 0;
  }

  /** Notes that the program has reported a message, for any client. */
  synchronized void onReported(long identity) {
    Long passedNanos = pending.remove(identity);
    if (passedNanos != null) {
      long lagNanos = systemNanos.getAsLong() - passedNanos;
      reported++;
      late += lagNanos > LATE.toNanos() ? 1 : 0;
      longestNanos = Math.max(longestNanos, lagNanos);
    }
  }

  synchronized boolean sawMessage() {
    return sawMessage;
  }

  /** Returns the problem if the program has ever been silent for long while messages reached it. */
  synchronized Optional<String> stall() {
    return longestSilentSamples < MAX_SILENT_SAMPLES
        ? Optional.empty()
        : Optional.of(
            "reported nothing for "
                + Units.format(Duration.ofNanos(MAX_SILENT_SAMPLES * SAMPLE_NANOS))
                + " while messages reached it: it hangs, or does not flush each line");
  }

  /** Invalidates the run if the program was often late, and warns if it ever was. */
  synchronized void report(RunWarnings diagnostics) {
    String facts =
        "it took over %s, and up to %d ms, to report %d of %d sampled messages"
            .formatted(
                Units.format(LATE), Duration.ofNanos(longestNanos).toMillis(), late, reported);
    if (late >= MIN_LATE_SAMPLES && late > MAX_LATE_SHARE * reported) {
      diagnostics.invalidate(
          "the client program fell behind: " + facts + "; lower the load, or use --shards");
    } else if (late > 0) {
      diagnostics.warn("the client program is part of the highest latencies: " + facts);
    }
  }

  private synchronized void sample(ByteBuffer bytes, long now) {
    int length = Math.min(bytes.remaining(), SCAN_BYTES);
    bytes.get(bytes.position(), scanned, 0, length);
    long identity = marker.find(scanned, 0, length);
    if (identity == Marker.NONE) {
      return;
    }
    nextSampleNanos = now + SAMPLE_NANOS;
    sawMessage = true;
    silentSamples++;
    longestSilentSamples = Math.max(longestSilentSamples, silentSamples);
    // Probes of one kind are all alike, so a report cannot be matched to one of them.
    if (!Marker.isProbe(identity)) {
      pending.put(identity, now);
      if (pending.size() > MAX_PENDING) {
        pending.remove(pending.keySet().iterator().next());
      }
    }
  }
}
