package dev.fanoutbench.testbed.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The connection to one producer process; a restart needs a new one. Thread-safe. */
final class ProducerConnection implements AutoCloseable {
  private static final long MAX_QUEUED_CHARS = 32 << 20;
  private static final Duration IDLE_CHECK = Duration.ofSeconds(1);

  private final Socket socket;
  private final List<String> unwritten = new ArrayList<>();
  private final Deque<Consumer<PublishOutcome>> unanswered = new ArrayDeque<>();
  private long queuedChars;
  private boolean closed;

  ProducerConnection(int port) throws IOException {
    socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setTcpNoDelay(true);
    var unusedWriter = Threads.start("fanout-producer-requests", this::write);
    var unusedReader = Threads.start("fanout-producer-answers", this::read);
  }

  /** Queues a request. Never blocks. */
  synchronized void request(String line, Consumer<PublishOutcome> onOutcome) {
    if (closed || queuedChars > MAX_QUEUED_CHARS) {
      onOutcome.accept(PublishOutcome.FAILED);
      return;
    }
    unwritten.add(line);
    unanswered.add(onOutcome);
    queuedChars += line.length();
    notifyAll();
  }

  @Override
  public synchronized void close() {
    closed = true;
    unanswered.forEach(each -> each.accept(PublishOutcome.UNKNOWN));
    unanswered.clear();
    notifyAll();
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void write() {
    try (this) {
      while (!socket.isClosed()) {
        socket.getOutputStream().write(takeRequests().getBytes(UTF_8));
      }
    } catch (IOException producerGone) {
      // close() has completed the outstanding requests as unknown.
    }
  }

  private synchronized String takeRequests() {
    Threads.await(this, () -> closed || !unwritten.isEmpty(), IDLE_CHECK);
    String text = unwritten.stream().map(line -> line + "\n").collect(joining());
    unwritten.clear();
    queuedChars = 0;
    return text;
  }

  private void read() {
    try (this) {
      InputStream answers = new java.io.BufferedInputStream(socket.getInputStream());
      for (int answer; (answer = answers.read()) >= 0; ) {
        completeOldest(
            answer == ProducerProgram.DONE ? PublishOutcome.ACKNOWLEDGED : PublishOutcome.UNKNOWN);
      }
    } catch (IOException producerGone) {
      // close() has completed the outstanding requests as unknown.
    }
  }

  private synchronized void completeOldest(PublishOutcome outcome) {
    Optional.ofNullable(unanswered.poll()).ifPresent(each -> each.accept(outcome));
  }
}
