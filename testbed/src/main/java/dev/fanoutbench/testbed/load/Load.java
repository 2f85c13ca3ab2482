package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.OrderGraph;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Testimony;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The clients and publishers of one run. One thread calls its steps in turn. */
public interface Load extends AutoCloseable {
  /**
   * What the publishers and clients wrote down.
   *
   * @param publisherFailures see {@link Publishers#connectionFailures}
   * @param orders none if the clients did not record the order of their messages
   */
  record Logs(
      PublishLog publishes,
      Iterable<Testimony> clients,
      LatencyLog latencies,
      Pace pace,
      List<List<ConnectionFailure>> publisherFailures,
      @Nullable OrderGraph orders) {
    public Logs(
        PublishLog publishes, Iterable<Testimony> clients, LatencyLog latencies, Pace pace) {
      this(publishes, clients, latencies, pace, List.of(), null);
    }
  }

  Clients clients();

  /** Waits until every client is reached, and then starts the clock. */
  void open() throws IOException, InterruptedException;

  /** Returns at the end of the schedule. */
  void drive() throws IOException, InterruptedException;

  /** Waits for what is late. A client that lacks messages must have been quiet for so long. */
  void drain(Duration quiet) throws IOException, InterruptedException;

  /** Ends the load. */
  Logs dismiss() throws IOException, InterruptedException;

  /** The CPU time that it has used outside this process. */
  default double remoteCpuMs() {
    return 0;
  }

  @Override
  void close();
}
