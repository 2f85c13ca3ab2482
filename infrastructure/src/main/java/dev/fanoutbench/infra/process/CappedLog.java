package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.infra.template.SecretMasker;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * A size-limited log file with secrets masked. It keeps the head and the tail of the output. Reader
 * threads only copy to memory and a timer writes the file, so neither the disk nor masking slows a
 * process that prints a lot. Thread-safe.
 *
 * <p>Strings here are raw bytes, one ISO 8859-1 character for each.
 */
public final class CappedLog implements Closeable {
  public static final int HEAD_BYTES = 4 << 20;
  public static final int TAIL_BYTES = 1 << 20;
  private static final int READ_BYTES = 64 << 10;
  private static final Executor FLUSH_EXECUTOR =
      CompletableFuture.delayedExecutor(100, MILLISECONDS);

  private final Path path;
  private final SecretMasker secrets;
  private final PendingOutput pending = new PendingOutput();
  private final RandomAccessFile file;
  private final StringBuilder tail = new StringBuilder();
  private long headLength;
  private long omitted;
  private boolean closed;
  private @Nullable IOException failure;

  public CappedLog(Path path, SecretMasker secrets) throws IOException {
    this.path = path;
    this.secrets = secrets;
    file = new RandomAccessFile(path.toFile(), "rw");
    headLength = file.length();
  }

  public Path path() {
    return path;
  }

  /** Copies a process's output into the log, and returns at the end of that output. */
  public void copy(InputStream output) {
    String held = "";
    byte[] buffer = new byte[READ_BYTES];
    try (output) {
      for (int count; (count = output.read(buffer)) >= 0; ) {
        String bytes = held + new String(buffer, 0, count, ISO_8859_1);
        int cut = secrets.safeCut(bytes);
        add(bytes.substring(0, cut));
        held = bytes.substring(cut);
      }
      add(held);
    } catch (IOException e) {
      add("\n[the rest cannot be read: " + e.getMessage() + "]\n");
    }
  }

  /** Writes the buffered output to the file. A failure is kept for {@link #close} to throw. */
  public synchronized void flush() {
    if (closed) {
      return;
    }
    Batch batch = pending.take();
    try {
      file.seek(headLength);
      file.write(secrets.maskBytes(batch.head).getBytes(ISO_8859_1));
      headLength = file.getFilePointer();
      updateTail(batch);
      String note = omitted == 0 ? "" : "\n[" + omitted + " bytes are left out here]\n";
      file.write((note + tail).getBytes(ISO_8859_1));
      file.setLength(file.getFilePointer());
    } catch (IOException e) {
      failure = e;
    }
  }

  /** Flushes and closes the file. Later output is discarded. */
  @Override
  public synchronized void close() throws IOException {
    flush();
    closed = true;
    file.close();
    if (failure != null) {
      throw new IOException("the log " + path + " is incomplete: " + failure.getMessage(), failure);
    }
  }

  private void add(String bytes) {
    if (pending.add(bytes)) {
      FLUSH_EXECUTOR.execute(this::flush);
    }
  }

  private void updateTail(Batch batch) {
    if (batch.dropped > 0) {
      omitted += tail.length() + batch.dropped;
      tail.setLength(0);
    }
    tail.append(secrets.maskBytes(batch.tail));
    int excess = Math.max(0, tail.length() - TAIL_BYTES);
    omitted += excess;
    tail.delete(0, excess);
  }

  /** Output since the last flush. {@code dropped} counts the bytes between head and tail. */
  private record Batch(String head, long dropped, String tail) {}

  /** Output that waits for a flush. It is never cut in the middle of a secret. */
  private static final class PendingOutput {
    private final StringBuilder head = new StringBuilder();
    private final StringBuilder newer = new StringBuilder();
    private String older = "";
    private long received;
    private long dropped;
    private boolean flushIsDue;

    /** Returns whether the caller must schedule a flush. */
    synchronized boolean add(String bytes) {
      if (newer.length() >= TAIL_BYTES) {
        dropped += older.length();
        older = newer.toString();
        newer.setLength(0);
      }
      (received < HEAD_BYTES ? head : newer).append(bytes);
      received += bytes.length();
      boolean isFirst = !flushIsDue;
      flushIsDue = true;
      return isFirst;
    }

    synchronized Batch take() {
      Batch batch = new Batch(head.toString(), dropped, older + newer);
      head.setLength(0);
      newer.setLength(0);
      older = "";
      dropped = 0;
      flushIsDue = false;
      return batch;
    }
  }
}
