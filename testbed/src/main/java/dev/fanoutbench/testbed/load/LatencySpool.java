package dev.fanoutbench.testbed.load;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.Remarks;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ExecutorService;
import org.HdrHistogram.Histogram;

/**
 * Keeps each second's latencies on disk until the run is over, so that the heap does not grow with
 * its length. The file loses its name at once, and so cannot outlive the process. Thread-safe.
 */
final class LatencySpool implements LatencyRecorder.Sink, AutoCloseable {
  private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(20);
  private static final String INCOMPLETE = "the latencies were not all recorded";

  private final ExecutorService writer = Threads.scheduler("fanout-latencies");
  private final Remarks remarks;
  private final FileChannel file;
  private final DataOutputStream out;
  private int entries;
  private boolean torn;

  /** Whatever goes wrong with the file spoils the run. */
  LatencySpool(Remarks remarks) throws IOException {
    this.remarks = remarks;
    file =
        FileChannel.open(
            Files.createTempFile("fanout-latencies", ""), READ, WRITE, DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
  }

  @Override
  public void accept(int second, LatencyLog.Phase phase, Histogram nanos) {
    writer.execute(() -> write(second, phase, LatencyLog.encode(nanos)));
  }

  /** All that was accepted so far. {@code start} is when the first message was due. */
  LatencyLog read(Instant start) {
    LatencyLog log = new LatencyLog(start);
    if (Threads.await(writer.submit(() -> {}), WRITE_TIMEOUT)) {
      readInto(log);
    } else {
      remarks.spoil(INCOMPLETE);
    }
    return log;
  }

  @Override
  public void close() {
    writer.shutdownNow();
    try {
      file.close();
    } catch (IOException e) {
      remarks.warn("the file of latencies did not close: " + e);
    }
  }

  private synchronized void write(int second, LatencyLog.Phase phase, byte[] histogram) {
    try {
      out.writeInt(second);
      out.writeUTF(phase.name());
      out.writeInt(histogram.length);
      out.write(histogram);
      entries++;
    } catch (IOException e) {
      remarks.spoil(INCOMPLETE + ": " + e);
      torn = true;
    }
  }

  private synchronized void readInto(LatencyLog log) {
    try {
      out.flush();
      var in =
          new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
      for (int i = 0; i < entries && !torn; i++) {
        log.add(
            in.readInt(),
            LatencyLog.Phase.valueOf(in.readUTF()),
            LatencyLog.decode(in.readNBytes(in.readInt())));
      }
    } catch (IOException e) {
      remarks.spoil(INCOMPLETE + ": " + e);
    }
  }
}
