package dev.fanoutbench.loadgen.program;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.network.BalancingProxy;
import dev.fanoutbench.loadgen.client.ClientPool;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.client.ClientRecorder;
import dev.fanoutbench.loadgen.client.Flakiness;
import dev.fanoutbench.loadgen.client.FrameTrace;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.RecordedClient;
import dev.fanoutbench.loadgen.client.RoomMover;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.record.ClientLogArchive;
import dev.fanoutbench.loadgen.record.LatencyRecorder;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.monitor.MachineInfo;
import dev.fanoutbench.testbed.payload.Marker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The clients that the user's program holds for this process. Thread-safe, by its own lock. */
public final class ProgramPool implements ClientPool<RecordedClient> {
  private static final Duration DOWN_TIMEOUT = Duration.ofSeconds(5);
  private static final double MAX_BUSY_SHARE = 0.9;

  /** From this many connections for each client on, clients seem to need more than one. */
  private static final double SEVERAL_CONNECTIONS = 1.5;

  private final LoadContext context;
  private final boolean proxied;
  private final OrderGraph orderGraph;
  private final LatencyRecorder latencies;
  private final LagMeter lag;
  private final Map<Integer, ProgramClient> clients = new LinkedHashMap<>();
  private final FloodLimit blankLimit;
  private final BalancingProxy proxy;
  private final ProgramProcess process;
  private final ScheduledExecutorService ticker = Threads.scheduler("fanout-program-moves");
  private long events;
  private boolean stopped;
  private long setUpEndedNanos;
  private Duration setUpCpuTime = Duration.ZERO;

  /** Starts the program, whose standard error goes to a file in {@code logs}. */
  public ProgramPool(
      LoadContext context,
      int traced,
      Duration warmup,
      long seed,
      ClientLogArchive archive,
      Path logs)
      throws IOException {
    ClientProgram program = context.config().program().orElseThrow();
    this.context = context;
    this.proxied = program.proxied();
    this.orderGraph = new OrderGraph(context.schedule());
    this.latencies = new LatencyRecorder(context.clock(), warmup.toNanos(), archive);
    this.lag = new LagMeter(context.marker(), System::nanoTime);
    IntStream.range(0, size())
        .filter(context.slice()::hasClient)
        .forEach(number -> addClient(number, Math.min(size(), traced), archive));
    this.blankLimit = new FloodLimit(() -> events, System::nanoTime);
    MachineInfo.requireDescriptors(proxied ? 2L * clients.size() : 0);
    NodeEndpoint node =
        context.liveNodes().get().stream()
            .findFirst()
            .orElseThrow(() -> new SetupException("no node is up"));
    this.proxy =
        new BalancingProxy(
            () -> context.liveNodes().get().stream().map(NodeEndpoint::address).toList(),
            seed,
            lag::onPassed);
    String shard = clients.size() == size() ? "" : "-" + context.slice().shard();
    try {
      this.process =
          new ProgramProcess(
              program, logs.resolve("client-program" + shard + ".log"), context.config().secrets());
    } catch (IOException e) {
      proxy.close();
      throw e;
    }
    process.converse(openLines(node), this::onLine);
    if (context.sharesConnections()) {
      var unused = Threads.repeat(ticker, RoomMover.INTERVAL, this::tick);
    }
  }

  @Override
  public int size() {
    return context.clients();
  }

  @Override
  public Runnable throttle(BitSet selected, long bytesPerSecond) {
    throw new UnsupportedOperationException("a client program's reading cannot be slowed");
  }

  @Override
  public Runnable makeFlaky(BitSet selected, Flakiness flakiness) {
    throw new UnsupportedOperationException(
        "a client program's clients cannot be dropped one by one");
  }

  /** Cuts all clients off at the proxy, which cannot tell whose connection is whose. */
  @Override
  public Runnable disconnect(BitSet selected) {
    if (!proxied || selected.cardinality() < size()) {
      throw new UnsupportedOperationException("only the proxy drops a program's clients, and all");
    }
    synchronized (this) {
      clients.values().forEach(ProgramClient::beginDrop);
    }
    proxy.cut();
    return () -> {
      proxy.restore();
      synchronized (this) {
        clients.values().forEach(ProgramClient::endDrop);
      }
    };
  }

  @Override
  public synchronized <T> List<T> collect(
      Predicate<? super RecordedClient> condition, Function<? super RecordedClient, T> mapper) {
    return clients.values().stream().filter(condition).<T>map(mapper).toList();
  }

  @Override
  public OrderGraph orderGraph() {
    return orderGraph;
  }

  @Override
  public void check() {
    process.check();
    lag.stall().ifPresent(this::fail);
  }

  @Override
  public String setUpDetails() {
    return process.describe() + stickinessWarning().map(text -> "\nAlso, " + text).orElse("");
  }

  @Override
  public void endSetUp() {
    if (proxied && proxy.forwarded() == 0) {
      fail("made no connection to the \"url\" that it was given, so faults would miss its clients");
    }
    stickinessWarning().ifPresent(context.diagnostics()::warn);
    setUpCpuTime = process.cpuTime().orElse(Duration.ZERO);
    setUpEndedNanos = System.nanoTime();
    synchronized (this) {
      clients.values().forEach(client -> client.trace().endSetUp());
    }
  }

  @Override
  public void endPublishing() {
    if (lag.sawMessage()) {
      return;
    }
    context
        .diagnostics()
        .warn(
            "the harness could not read the client program's traffic, and so cannot tell a slow program from a slow server");
    Duration used = process.cpuTime().orElse(Duration.ZERO).minus(setUpCpuTime);
    double share = (double) used.toNanos() / (double) (System.nanoTime() - setUpEndedNanos);
    if (share >= MAX_BUSY_SHARE) {
      context
          .diagnostics()
          .invalidate(
              "the client program may have saturated: it used %d%% of a core; lower the load, or use --shards"
                  .formatted(Math.round(100 * share)));
    }
  }

  /**
   * A client without a closing probe has lost all that it lacks, unless the program no longer
   * reports on it. So the program must then still notice a reset, and the end of its input.
   */
  @Override
  public void finish() throws InterruptedException {
    check();
    List<Integer> unprobed = numbersOf(client -> !client.hasSeen(Marker.CLOSING_PROBE));
    try {
      synchronized (this) {
        clients.values().forEach(ProgramClient::requireNoEarlyMessage);
        clients.values().forEach(client -> client.recorder().stop());
      }
    } catch (ClientProgramException e) {
      fail(String.valueOf(e.getMessage()));
    }
    if (proxied && !unprobed.isEmpty()) {
      proxy.cut();
      if (!Polling.until(DOWN_TIMEOUT, () -> stillUp(unprobed).isEmpty())) {
        stillUp(unprobed)
            .ifPresent(
                client ->
                    fail(
                        "stopped reporting on client "
                            + client
                            + ": no closing probe, and no \"down\" when its connection was reset"));
      }
    }
    check();
    disconnectAll();
    if (!process.askToExit()) {
      if (!unprobed.isEmpty()) {
        fail("seems to hang: clients lack the closing probe, and it ignores the end of its input");
      }
      context
          .diagnostics()
          .warn("the client program did not exit at the end of its input, and was killed");
    }
    lag.report(context.diagnostics());
  }

  @Override
  public synchronized void disconnectAll() {
    stopped = true;
    ticker.shutdownNow();
    latencies.flush();
  }

  @Override
  public void close() {
    disconnectAll();
    try (proxy) {
      process.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized void tick() {
    long nowNanos = context.clock().nowNanos();
    if (!stopped) {
      clients.values().forEach(client -> client.tick(nowNanos));
    }
  }

  private void send(String line) {
    process.send(line);
  }

  private void addClient(int number, int traced, ClientLogArchive archive) {

    var trace = new FrameTrace(context.clock(), FrameTrace.bytesOf(number, traced));
    var recorder = new ClientRecorder(context, number, archive::addSegment, orderGraph, latencies);
    clients.put(
        number, new ProgramClient(context, recorder, trace, lag, this::send, System::nanoTime));
  }

  /** Returns the lines room by room, so that the proxy spreads each room over the nodes. */
  private List<String> openLines(NodeEndpoint node) {
    OptionalInt port = proxied ? OptionalInt.of(proxy.port()) : OptionalInt.empty();
    List<String> lines = new ArrayList<>();
    for (ProgramClient client :
        clients.values().stream()
            .sorted(comparingInt(each -> each.recorder().firstRoom()))
            .toList()) {
      String line = OpenLine.of(context, client.recorder(), node, port);
      client.trace().add("sent", line);
      lines.add(line);
    }
    return lines;
  }

  private synchronized void onLine(byte[] bytes, int from, int to) {
    if (stopped) {
      return;
    }
    try {
      Optional<EventLine> event = EventLine.parse(bytes, from, to);
      if (event.isEmpty()) {
        blankLimit.count();
        return;
      }
      ProgramClient client = clients.get(event.get().client());
      if (client == null) {
        throw new ClientProgramException("reported on a client that it was not told to open");
      }
      events++;
      lag.onEvent();
      client.trace().received(bytes, from, to);
      client.accept(event.get());
    } catch (ClientProgramException e) {
      String line = new String(bytes, from, to - from, UTF_8);
      throw new ClientProgramException(e.getMessage() + ", at the line: " + context.sanitize(line));
    }
  }

  private synchronized Optional<Integer> stillUp(List<Integer> numbers) {
    return numbers.stream()
        .filter(number -> requireNonNull(clients.get(number)).isInAllRooms())
        .findFirst();
  }

  private Optional<String> stickinessWarning() {
    return context.liveNodes().get().size() > 1
            && proxy.forwarded() >= SEVERAL_CONNECTIONS * clients.size()
        ? Optional.of(
            "the client program opened %d connections for %d clients, and each may reach another node; long polling and negotiation, which need sticky sessions, work only with --nodes 1"
                .formatted(proxy.forwarded(), clients.size()))
        : Optional.empty();
  }

  private void fail(String problem) {
    process.fail(problem);
    process.check();
  }
}
