package dev.fanoutbench.loadgen.run;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.loadgen.client.ClientControl;
import dev.fanoutbench.loadgen.client.ClientPool;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.client.RecordedClient;
import dev.fanoutbench.loadgen.client.SlowJoinCheck;
import dev.fanoutbench.loadgen.client.SubscriberPool;
import dev.fanoutbench.loadgen.program.ProgramPool;
import dev.fanoutbench.loadgen.publish.Pacer;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.reports.result.CompressionUse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;

/** Generates load in this process: all of a run's load, or one shard's slice of it. */
public final class LocalLoadGenerator implements LoadGenerator {
  private final LoadContext context;
  private final Publishers publishers;
  private final Pacer pacer;
  private final Duration warmup;
  private final ClientLogArchive archive;
  private final ClientPool<?> subscribers;
  private final int traced;
  private final StartAndEndProber probes;
  private Consumer<ProbeRequest> probeRequests = this::sendProbes;
  private volatile Instant start = Instant.EPOCH;

  /**
   * Takes ownership of the publishers. The first {@code traced} clients record all frames. If a
   * client program holds the clients, its log goes to the folder {@code logs}.
   */
  public LocalLoadGenerator(
      LoadContext context,
      Publishers publishers,
      int clients,
      int traced,
      Duration warmup,
      long seed,
      Path logs)
      throws IOException {
    this.context = context;
    this.publishers = publishers;
    this.pacer = new Pacer(context.run(), publishers, context.slice());
    this.warmup = warmup;
    this.traced = traced;
    this.archive = new ClientLogArchive();
    try {
      this.subscribers =
          context.config().program().isPresent()
              ? new ProgramPool(context, traced, warmup, seed, archive, logs)
              : new SubscriberPool(context, clients, traced, warmup, seed, archive);
    } catch (IOException e) {
      archive.close();
      publishers.close();
      throw e;
    }
    this.probes = new StartAndEndProber(context, subscribers, publishers);
  }

  /** Passes requests for probes to {@code relay}, since another shard may publish to the room. */
  public void relayProbeRequests(Consumer<ProbeRequest> relay) {
    probeRequests = relay;
  }

  @Override
  public ClientControl clients() {
    return subscribers;
  }

  @Override
  public void start() {
    start = Instant.now();
    context.clock().start();
  }

  @Override
  public void awaitSubscribed() throws SetupException, InterruptedException {
    try {
      JoinProgress.await(
          subscribers.size(),
          "clients",
          () -> {
            subscribers.check();
            return subscribers.collect(client -> !client.isInAllRooms(), RecordedClient::problem);
          });
    } catch (ClientProgramException e) {
      throw withDetails(SetupStep.CONNECT.failed(String.valueOf(e.getMessage())));
    } catch (SetupException e) {
      throw withDetails(e);
    }
  }

  @Override
  public void awaitOpeningProbes() throws SetupException, InterruptedException {
    try {
      probes.awaitOpeningProbes(probeRequests);
      subscribers.endSetUp();
    } catch (ClientProgramException e) {
      throw withDetails(SetupStep.FIRST_PROBE.failed(String.valueOf(e.getMessage())));
    } catch (SetupException e) {
      throw withDetails(e);
    }
    // The garbage of set-up and of earlier runs would otherwise pause this one.
    System.gc();
  }

  @Override
  public void sendProbes(ProbeRequest request) {
    probes.send(request);
  }

  @Override
  public void publishSchedule() throws InterruptedException {
    pacer.publishSchedule(
        (track, sequence) -> {
          subscribers.check();
          return context.marker().payload(track, sequence);
        },
        warmup);
    subscribers.endPublishing();
  }

  @Override
  public void settle() throws InterruptedException {
    pacer.awaitOutcomes();
    probes.awaitReconnects();
  }

  @Override
  public void awaitClosingProbes(Duration quiet) throws InterruptedException {
    probes.awaitClosingProbes(quiet, probeRequests);
  }

  @Override
  public Logs stop() throws IOException, InterruptedException {
    subscribers.finish();
    if (context.sharesConnections()) {
      SlowJoinCheck joins = new SlowJoinCheck(context);
      joins.report(subscribers.collect(client -> true, client -> joins.examine(client.recorder())));
    }
    List<ClientHistory> clients =
        archive.histories(
            subscribers.collect(client -> true, client -> client.recorder().histories()).stream()
                .flatMap(List::stream)
                .toList());
    return new Logs(
        pacer.publishes(),
        clients,
        archive.latencies(start),
        pacer.pacing(),
        publishers.connectionFailures(),
        subscribers.orderGraph(),
        subscribers.collect(client -> true, RecordedClient::compression).stream()
            .reduce(CompressionUse.NONE, CompressionUse::plus));
  }

  /** Ends the load, if it is still running, and writes a file for each traced client. */
  public void saveTraces(Path folder) throws IOException {
    subscribers.disconnectAll();
    List<RecordedClient> clients =
        subscribers.collect(client -> client.number() < traced, client -> client);
    for (RecordedClient client : clients) {
      client
          .trace()
          .save(
              folder.resolve("trace-client-" + client.number() + ".jsonl"),
              context.config().secrets());
    }
  }

  @Override
  public void close() {
    try (publishers;
        archive) {
      subscribers.close();
    }
  }

  private SetupException withDetails(SetupException failure) {
    return new SetupException(failure.getMessage() + subscribers.setUpDetails(), failure);
  }
}
