package dev.fanoutbench.loadgen.record;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.support.Threads;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Appends entries to a temporary file on its own thread, so that adding one never blocks. The file
 * is unlinked at once, so it cannot outlive the process. Thread-safe.
 */
final class DiskSpool implements AutoCloseable {
  private static final Duration WRITE_TIMEOUT = Duration.ofSeconds(20);

  /** The queue's capacity: two entries per client, at the most clients that a process runs. */
  private static final int MAX_WAITING = 200_000;

  private static final String TOO_SLOW = "writing fell behind";

  interface Reader {
    void read(byte[] entry) throws IOException;
  }

  private final FileChannel file;
  private final DataOutputStream out;
  private final ExecutorService writer;
  private long entries;
  private volatile @Nullable String failure;

  DiskSpool(String name) throws IOException {
    file = FileChannel.open(Files.createTempFile(name, ""), READ, WRITE, DELETE_ON_CLOSE);
    out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file)));
    writer =
        new ThreadPoolExecutor(
            1,
            1,
            0,
            SECONDS,
            new LinkedBlockingQueue<>(MAX_WAITING),
            Threads.named(name),
            (task, executor) -> failure = TOO_SLOW);
  }

  /** Queues an entry, which is encoded on the spool's thread. */
  void add(Callable<byte[]> entry) {
    writer.execute(() -> write(entry));
  }

  /** Passes every entry to the reader in order. Throws if any could not be written. */
  void readBack(Reader reader) throws IOException {
    String cause = Threads.await(writer.submit(() -> {}), WRITE_TIMEOUT) ? failure : TOO_SLOW;
    if (cause != null) {
      throw new IOException(
          "cannot store the run's history in %s: %s"
              .formatted(System.getProperty("java.io.tmpdir"), cause));
    }
    read(reader);
  }

  @Override
  public void close() {
    writer.shutdownNow();
    try {
      file.close();
    } catch (IOException e) {
      // The file is never read again, so the failure does not matter.
    }
  }

  private synchronized void write(Callable<byte[]> entry) {
    try {
      byte[] bytes = entry.call();
      out.writeInt(bytes.length);
      out.write(bytes);
      entries++;
    } catch (Exception e) {
      failure = e.toString();
    }
  }

  private synchronized void read(Reader reader) throws IOException {
    out.flush();
    var in =
        new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0))));
    for (long i = 0; i < entries; i++) {
      byte[] bytes = new byte[in.readInt()];
      in.readFully(bytes);
      reader.read(bytes);
    }
  }
}
