package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.transport.ServerTextSanitizer;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.testbed.run.RunClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * Records the frames that one client sent and received: the last few during set-up, and all of them
 * if the client is traced. Belongs to the client's thread until the run is over.
 */
public final class FrameTrace {
  private static final int RECENT_EVENTS = 5;
  private static final int OVERHEAD_BYTES = 100;

  /** The memory that all traced clients share for their traces. */
  private static final long TOTAL_BYTES = 128 << 20;

  /** One line of a trace. Its time is 0 during set-up. */
  record Event(double atMs, String event, String text) {}

  /** The last frames of set-up, which are formatted only if an error message shows them. */
  public record LastFrames(List<String> lines, SecretMasker secrets) {
    /** Returns the frames, one per line, without their secrets. */
    @Override
    public String toString() {
      return lines.stream()
          .map(line -> ServerTextSanitizer.sanitize(line, secrets))
          .collect(joining("\n  ", "\n  ", ""));
    }
  }

  private final RunClock clock;
  private final Deque<String> recent = new ArrayDeque<>(RECENT_EVENTS);
  private final List<Event> trace = new ArrayList<>(0);
  private long bytesLeft;
  private boolean settingUp = true;

  /** Creates a trace that stops recording once it holds {@code traceBytes}. */
  public FrameTrace(RunClock clock, long traceBytes) {
    this.clock = clock;
    this.bytesLeft = traceBytes;
  }

  /** Returns the size of a client's trace, if the first {@code traced} clients have one. */
  public static long bytesOf(int client, int traced) {
    return client < traced ? TOTAL_BYTES / traced : 0;
  }

  public void received(byte[] bytes, int from, int to) {
    if (bytesLeft > 0 || settingUp) {
      add("received", new String(bytes, from, to - from, UTF_8));
    }
  }

  public void add(String event, String text) {
    if (settingUp) {
      if (recent.size() == RECENT_EVENTS) {
        recent.remove();
      }
      recent.add(event + " " + text);
    }
    if (bytesLeft > 0) {
      double atMs = LatencyPercentiles.millis(clock.nowNanos());
      bytesLeft -= text.length() + OVERHEAD_BYTES;
      trace.add(
          bytesLeft > 0
              ? new Event(atMs, event, text)
              : new Event(atMs, "cut", "the trace is full"));
    }
  }

  public void endSetUp() {
    settingUp = false;
    recent.clear();
  }

  public LastFrames lastFrames(SecretMasker secrets) {
    return new LastFrames(List.copyOf(recent), secrets);
  }

  /** Writes the trace as JSON, one event per line. */
  public void save(Path file, SecretMasker secrets) throws IOException {
    try (var out = Files.newBufferedWriter(file)) {
      for (Event each : trace) {
        out.write(
            ResultJson.MAPPER.writeValueAsString(
                new Event(each.atMs, each.event, secrets.mask(each.text))));
        out.write('\n');
      }
    }
  }
}
