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
import dev.fanoutbench.reports.result.CompressionUse;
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
   * What the publishers and clients recorded.
   *
   * @param publisherFailures see {@link Publishers#connectionFailures}
   * @param orderGraph null if the clients did not record the order of their messages
   */
  record Logs(
      PublishLog publishes,
      Iterable<ClientHistory> clients,
      LatencyLog latencies,
      PacingStatistics pacing,
      List<List<ConnectionFailure>> publisherFailures,
      @Nullable OrderGraph orderGraph,
      CompressionUse compression) {}

  ClientControl clients();

  /** Sends probes to the requested rooms. Thread-safe, and allowed in any phase. */
  void sendProbes(ProbeRequest request);

  /** Waits until every client is subscribed. */
  void awaitSubscribed() throws IOException, InterruptedException;

  /** Waits until every client has received a probe. */
  void awaitOpeningProbes() throws IOException, InterruptedException;

  /** Starts the run's clock. */
  void start() throws IOException, InterruptedException;

  /** Publishes the whole schedule, and returns at its end. */
  void publishSchedule() throws IOException, InterruptedException;

  /** Waits for the outstanding publishes, and for disconnected clients to reconnect. */
  void settle() throws IOException, InterruptedException;

  /** Waits for late messages, until each client has them all or is idle for {@code quiet}. */
  void awaitClosingProbes(Duration quiet) throws IOException, InterruptedException;

  /** Disconnects the clients, and returns what was recorded. */
  Logs stop() throws IOException, InterruptedException;

  /** Returns the CPU time that the load generator has used in other processes. */
  default double remoteCpuMs() {
    return 0;
  }

  @Override
  void close();
}
