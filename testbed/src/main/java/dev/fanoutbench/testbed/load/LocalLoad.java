package dev.fanoutbench.testbed.load;

import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.Testimony;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** The load that this process makes: all of a run's, or one shard's hand of it. */
public final class LocalLoad implements Load, StepwiseLoad {
  private final Venue venue;
  private final Publishers publishers;
  private final Pacer pacer;
  private final Duration warmup;
  private final LogArchive archive;
  private final Audience audience;
  private final Probes probes;
  private volatile Instant start = Instant.EPOCH;

  /**
   * Takes over the publishers. The first {@code traced} clients keep all that they send and
   * receive.
   */
  public LocalLoad(
      Venue venue, Publishers publishers, int clients, int traced, Duration warmup, long seed)
      throws IOException {
    this.venue = venue;
    this.publishers = publishers;
    this.pacer = new Pacer(venue.course(), publishers, venue.hand());
    this.warmup = warmup;
    this.archive = new LogArchive();
    this.audience = new Audience(venue, clients, traced, warmup, seed, archive);
    this.probes = new Probes(venue, audience, publishers);
  }

  @Override
  public Clients clients() {
    return audience;
  }

  @Override
  public void open() throws SetupException, InterruptedException {
    awaitJoining();
    awaitOpeningProbes(this::send);
    start = Instant.now();
    venue.clock().start();
  }

  @Override
  public void awaitJoining() throws SetupException, InterruptedException {
    Joining.await(
        audience.size(),
        "clients",
        () -> audience.collect(client -> !client.isSubscribed(), Caller::trouble));
  }

  @Override
  public void awaitOpeningProbes(Consumer<ProbeRequest> sender)
      throws SetupException, InterruptedException {
    probes.open(sender);
    audience.endSetUp();
    // The garbage of set-up and of earlier runs would otherwise pause this one.
    System.gc();
  }

  @Override
  public void send(ProbeRequest request) {
    probes.send(request);
  }

  @Override
  public void drive() throws InterruptedException {
    pacer.drive(venue.marker()::payload, warmup);
  }

  @Override
  public void settle() throws InterruptedException {
    pacer.settle();
    probes.awaitReturn();
  }

  @Override
  public void drain(Duration quiet) throws InterruptedException {
    settle();
    awaitClosingProbes(quiet, this::send);
  }

  @Override
  public void awaitClosingProbes(Duration quiet, Consumer<ProbeRequest> sender)
      throws InterruptedException {
    probes.close(quiet, sender);
  }

  @Override
  public Logs dismiss() throws IOException {
    audience.dismiss();
    List<Testimony> clients =
        archive.testimonies(audience.collect(client -> true, client -> client.log().testimony()));
    return new Logs(
        pacer.publishes(),
        clients,
        archive.latencies(start),
        pacer.pace(),
        publishers.connectionFailures(),
        audience.orders());
  }

  /** Ends the load, if it is still running, and writes a file for each traced client. */
  public void saveTraces(Path folder) throws IOException {
    audience.dismiss();
    for (Subscriber client : audience.traced()) {
      client.transcript.save(
          folder.resolve("trace-client-" + client.log().client() + ".jsonl"),
          venue.wire().secrets());
    }
  }

  @Override
  public void close() {
    audience.close();
    archive.close();
    publishers.close();
  }
}
