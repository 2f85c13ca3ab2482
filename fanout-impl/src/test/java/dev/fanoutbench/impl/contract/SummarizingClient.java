package dev.fanoutbench.impl.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.testing.TestWaits;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A client that keeps reading, and drops the padding of texts, so that it can take any amount. */
final class SummarizingClient implements AutoCloseable {
  private final BlockingQueue<String> summaries = new LinkedBlockingQueue<>();
  private final RawClient socket;

  /** Wraps a client that has already consumed its {@code subscribed} frame. */
  SummarizingClient(RawClient socket) {
    this.socket = socket;
    Threads.start("summary-peer", this::readUntilClosed);
  }

  List<String> take(int count) throws InterruptedException {
    List<String> taken = new ArrayList<>();
    while (taken.size() < count) {
      String next = summaries.poll(TestWaits.TIMEOUT.toSeconds(), SECONDS);
      assertThat(next).as("frame %d", taken.size() + 1).isNotNull().doesNotStartWith("<close");
      taken.add(next);
    }
    return taken;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void readUntilClosed() {
    try {
      socket.disableReadTimeout();
      while (true) {
        summaries.add(socket.nextUnpadded());
      }
    } catch (IOException e) {
      summaries.add("<closed by " + e + ">");
    }
  }
}
