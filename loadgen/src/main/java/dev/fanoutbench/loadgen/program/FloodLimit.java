package dev.fanoutbench.loadgen.program;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.loadgen.client.ClientProgramException;
import java.util.function.LongSupplier;

/** Limits a number of lines to what a real client can have to report. Not thread-safe. */
final class FloodLimit {
  private static final long LINES_AT_START = 1000;

  /** Twice what a client prints that fails to connect every 10 ms. */
  private static final long LINES_PER_SECOND = 200;

  /** A server that replays a room from its start sends many copies of each message. */
  private static final long LINES_PER_MESSAGE = 20;

  private final LongSupplier messagesSoFar;
  private final LongSupplier systemNanos;
  private final long startNanos;
  private long lines;
  private long allowed;

  FloodLimit(LongSupplier messagesSoFar, LongSupplier systemNanos) {
    this.messagesSoFar = messagesSoFar;
    this.systemNanos = systemNanos;
    this.startNanos = systemNanos.getAsLong();
  }

  /** Counts a line, and throws if it is one too many. */
  void count() {
    if (++lines <= allowed) {
      return;
    }
    long seconds = NANOSECONDS.toSeconds(systemNanos.getAsLong() - startNanos);
    long messages = messagesSoFar.getAsLong();
    allowed = LINES_AT_START + LINES_PER_SECOND * seconds + LINES_PER_MESSAGE * messages;
    if (lines > allowed) {
      throw new ClientProgramException(
          "floods its output, with over %d lines for %d messages".formatted(allowed, messages));
    }
  }
}
