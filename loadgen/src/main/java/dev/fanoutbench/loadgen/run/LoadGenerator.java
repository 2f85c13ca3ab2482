package dev.fanoutbench.loadgen.run;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.publish.Publishers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The clients and publishers of one run. One thread calls its phases in the order of this
 * interface, which lets shards wait for each other between them.
 */
public interface LoadGenerator extends AutoCloseable {
  /**
   * What the publishers and clients wrote down.
   *
   * @param publisherFailures see {@link Publishers#connectionFailures}
   * @param orders none if the clients did not record the order of their messages
   */
  record Logs(
      PublishLog publishes,
      Iterable<ClientHistory> clients,
      LatencyLog latencies,
      PacingStatistics pacing,
      List<List<ConnectionFailure>> publisherFailures,
      @Nullable OrderGraph orders) {
    public Logs(
        PublishLog publishes,
        Iterable<ClientHistory> clients,
        LatencyLog latencies,
        PacingStatistics pacing) {
      this(publishes, clients, latencies, pacing, List.of(), null);
    }
  }

  ClientControl clients();

  /** Has the publishers send probes to some rooms. Thread-safe, and allowed in any phase. */
  void sendProbes(ProbeRequest request);

  /** Waits until every client is subscribed. */
  void awaitJoining() throws IOException, InterruptedException;

  /** Waits until every client has received a probe. */
  void awaitOpeningProbes() throws IOException, InterruptedException;

  /** Starts the run's clock. */
  void start() throws IOException, InterruptedException;

  /** Returns at the end of the schedule. */
  void drive() throws IOException, InterruptedException;

  /** Waits for the last answers to publishes, and for disconnected clients to return. */
  void settle() throws IOException, InterruptedException;

  /**
   * Waits for late messages. A client that lacks some must have received nothing for {@code quiet}.
   */
  void awaitClosingProbes(Duration quiet) throws IOException, InterruptedException;

  /** Ends the load. */
  Logs stop() throws IOException, InterruptedException;

  /** The CPU time that it has used outside this process. */
  default double remoteCpuMs() {
    return 0;
  }

  @Override
  void close();
}
