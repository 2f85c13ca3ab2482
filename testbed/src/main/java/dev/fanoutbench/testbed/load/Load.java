package dev.fanoutbench.testbed.load;

import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.Latency;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.ledger.ClientLog;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.HdrHistogram.Histogram;

/**
 * The load of one run. One thread calls {@link #open}, {@link #drive} and {@link #drain} in turn.
 */
public final class Load implements AutoCloseable {
  private static final Duration SETTLE_TIMEOUT = Duration.ofSeconds(20);
  private static final double MAX_LAG_MS = 250;
  private static final double NOTABLE_BUSY_SHARE = 0.5;
  private static final double MAX_BUSY_SHARE = 0.9;

  /** What the publishers and clients wrote down. */
  public record Logs(PublishLog publishes, List<ClientLog> clients, LatencyLog latencies) {}

  private final Venue venue;
  private final Publishers publishers;
  private final PublishLog publishes;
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
    this.publishers = publishers;
    this.publishes = new PublishLog(venue.schedule());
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

  /** Publishes each message when it is due, whatever became of those before. */
  public Generator drive() throws InterruptedException {
    Schedule schedule = venue.schedule();
    RunClock clock = venue.clock();
    Histogram lag = LatencyLog.newHistogram();
    BusiestThread busiest = new BusiestThread();
    schedule.forEach(
        (track, sequence) -> {
          String text = venue.marker().payload(track, sequence);
          long dueNanos = schedule.dueNanos(track, sequence);
          clock.sleepUntil(dueNanos);
          if (dueNanos >= warmup.toNanos()) {
            lag.recordValue(clock.nowNanos() - dueNanos);
          }
          publishers.publish(
              schedule.publisherOf(track),
              schedule.roomOf(track),
              text,
              outcome -> publishes.settle(track, sequence, outcome, clock.nowNanos()));
        });
    clock.sleepUntil(schedule.lengthNanos());
    double waitingShare = publishers.busyShare();
    if (waitingShare > NOTABLE_BUSY_SHARE) {
      venue
          .remarks()
          .warn(
              "publishes waited for the answers to earlier ones, which adds to the latency; use more rooms or publishers");
    }
    return judged(new Generator(Latency.of(lag), Math.max(busiest.share(), waitingShare)));
  }

  /** Waits for what is late, after all faults have healed, and then ends the load. */
  public Logs drain(Duration quiet) throws InterruptedException {
    if (!Waiting.until(SETTLE_TIMEOUT, publishes::isSettled)) {
      venue.remarks().warn("some publishes were never answered, and count as unknown");
      if (publishers.guessesWhichIsAnswered()) {
        venue
            .remarks()
            .spoil(
                "acks may have gone to the wrong publishes; say what a refusal looks like, with publish.error");
      }
    }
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

  private Generator judged(Generator generator) {
    double lagMs = generator.scheduleLagMs().p99();
    if (lagMs > MAX_LAG_MS) {
      venue
          .remarks()
          .spoil("the generator fell behind its schedule, by " + Math.round(lagMs) + " ms at p99");
    }
    if (generator.busyShare() >= MAX_BUSY_SHARE) {
      venue
          .remarks()
          .spoil(
              "the generator saturated: one of its threads or publishers was busy "
                  + Math.round(100 * generator.busyShare())
                  + "% of the time");
    }
    return generator;
  }
}
