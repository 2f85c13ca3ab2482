package dev.fanoutbench.reports.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.HdrHistogram.HistogramLogWriter;

/** Latency files in HdrHistogram's formats: logs in nanoseconds, distributions in milliseconds. */
final class HdrFiles {
  private static final String LOG_FILE = "latency.hlog";
  private static final double NANOS_PER_MILLI = 1e6;

  private HdrFiles() {}

  /** Each second has an untagged line, which tools read by default, and a tagged one per phase. */
  static void write(Path folder, LatencyLog log) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    HistogramLogWriter writer = new HistogramLogWriter(text);
    writer.outputLogFormatVersion();
    writer.outputStartTime(log.start().toEpochMilli());
    writer.outputBaseTime(log.start().toEpochMilli());
    writer.outputLegend();
    for (int second : log.seconds()) {
      writer.outputIntervalHistogram(second, second + 1, log.inSecond(second, Phase.values()));
      for (Phase phase : Phase.values()) {
        Histogram part = log.inSecond(second, phase);
        part.setTag(tag(phase));
        if (part.getTotalCount() > 0) {
          writer.outputIntervalHistogram(second, second + 1, part);
        }
      }
    }
    writer.close();
    Files.write(folder.resolve(LOG_FILE), text.toByteArray());
    writeDistribution(folder.resolve("latency.hgrm"), log.total(Phase.values()));
    for (Phase phase : Phase.values()) {
      Histogram part = log.total(phase);
      if (part.getTotalCount() > 0) {
        writeDistribution(folder.resolve("latency-" + tag(phase) + ".hgrm"), part);
      }
    }
  }

  /** Reads a log of {@code count} latencies. Only the count reveals truncation at a line's end. */
  static LatencyLog read(Path folder, long count) throws IOException {
    Path file = folder.resolve(LOG_FILE);
    if (!Files.exists(file)) {
      throw new IOException(file + " is missing");
    }
    LatencyLog log;
    try {
      log = parse(file);
    } catch (RuntimeException e) {
      // HdrHistogram has no exception of its own for a line that it cannot decode.
      throw new IOException(file + " is damaged: a histogram is cut off or garbled", e);
    }
    long found = log.total(Phase.values()).getTotalCount();
    if (found < count) {
      throw new IOException(
          file + " is damaged: it holds " + found + " of the run's " + count + " latencies");
    }
    return log;
  }

  private static LatencyLog parse(Path file) throws IOException {
    try (var reader = new HistogramLogReader(file.toFile())) {
      Histogram interval = (Histogram) reader.nextIntervalHistogram();
      long startMillis = Math.round(reader.getStartTimeSec() * 1000);
      LatencyLog log = new LatencyLog(Instant.ofEpochMilli(startMillis));
      for (; interval != null; interval = (Histogram) reader.nextIntervalHistogram()) {
        int second = (int) Math.round((interval.getStartTimeStamp() - startMillis) / 1e3);
        for (Phase phase : Phase.values()) {
          if (tag(phase).equals(interval.getTag())) {
            log.add(second, phase, interval);
          }
        }
      }
      return log;
    }
  }

  private static void writeDistribution(Path file, Histogram nanos) throws IOException {
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    nanos.outputPercentileDistribution(new PrintStream(text, true, UTF_8), NANOS_PER_MILLI);
    Files.write(file, text.toByteArray());
  }

  private static String tag(Phase phase) {
    return phase.name().toLowerCase(Locale.ROOT);
  }
}
