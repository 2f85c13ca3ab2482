package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Testimony;
import java.io.IOException;
import java.time.Duration;

/** The clients and publishers of one run. One thread calls its steps in turn. */
public interface Load extends AutoCloseable {
  /** What the publishers and clients wrote down. */
  record Logs(PublishLog publishes, Iterable<Testimony> clients, LatencyLog latencies, Pace pace) {}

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
