package dev.fanoutbench.testbed.load;

import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.ClientLog;
import dev.fanoutbench.testbed.ledger.PublishLog;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;

/**
 * The load of one run. One thread calls {@link #open}, {@link #drive} and {@link #drain} in turn.
 */
public final class Load implements AutoCloseable {
  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(20);

  /** What the publishers and clients wrote down. */
  public record Logs(PublishLog publishes, List<ClientLog> clients, LatencyLog latencies) {}

  private final Venue venue;
  private final Pacer pacer;
  private final int traced;
  private final Duration warmup;
  private final ScheduledExecutorService packer = Threads.scheduler("fanout-latencies");
  private final Audience audience;
  private final Probes probes;
  private volatile LatencyLog latencies = new LatencyLog(Instant.EPOCH);

  /** The first {@code traced} clients keep all that they send and receive. */
  public Load(
      Venue venue, Publishers publishers, int clients, int traced, Duration warmup, long seed) {
    this.venue = venue;
    this.pacer = new Pacer(venue.course(), publishers);
    this.traced = traced;
    this.warmup = warmup;
    this.audience =
        new Audience(
            venue,
            clients,
            traced,
            warmup,
            seed,
            (second, phase, nanos) -> packer.execute(() -> latencies.add(second, phase, nanos)));
    this.probes = new Probes(venue, audience, publishers);
  }

  public Audience audience() {
    return audience;
  }

  /** Waits until every client is reached, and then starts the clock. */
  public void open() throws SetupException, InterruptedException {
    probes.open();
    audience.endSetUp();
    // The garbage of set-up and of earlier runs would otherwise pause this one.
    System.gc();
    latencies = new LatencyLog(Instant.now());
    venue.clock().start();
  }

  public Generator drive() throws InterruptedException {
    return pacer.drive(venue.marker()::payload, warmup);
  }

  /** Waits for what is late, after all faults have healed, and then ends the load. */
  public Logs drain(Duration quiet) throws InterruptedException {
    PublishLog publishes = pacer.settle();
    probes.close(quiet);
    List<ClientLog> clients = audience.dismiss();
    if (!Threads.await(packer.submit(() -> {}), SETTLE_TIMEOUT)) {
      venue.remarks().spoil("the latencies were not all recorded");
    }
    return new Logs(publishes, clients, latencies);
  }

  /** Ends the load, if it is still running, and writes a file for each traced client. */
  public void saveTraces(Path folder) throws IOException {
    var unused = audience.dismiss();
    List<Transcript> traces =
        audience.collect(client -> client.log().client() < traced, client -> client.transcript);
    for (int client = 0; client < traces.size(); client++) {
      traces
          .get(client)
          .save(folder.resolve("trace-client-" + client + ".jsonl"), venue.wire().secrets());
    }
  }

  @Override
  public void close() {
    audience.close();
    packer.shutdownNow();
  }
}
