package dev.fanoutbench.loadgen.run;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.SetupStep;
import dev.fanoutbench.loadgen.client.ClientPool;
import dev.fanoutbench.loadgen.client.FrameTrace;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.client.RecordedClient;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Sends probes, which are uncounted messages, to find when a run can start and when it is over. */
final class StartAndEndProber {

  private static final Duration OPENING_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration RECONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CLOSING_TIMEOUT = Duration.ofSeconds(30);
  private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(100);

  /** Limits probes to 10,000 a second, so that they leave no backlog for the run. */
  private static final int ROOMS_PER_ROUND = 1000;

  private static final int MAX_NAMED = 10;

  private final LoadContext context;
  private final ClientPool<?> subscribers;
  private final Publishers publishers;
  private long nextRoundNanos = System.nanoTime();

  StartAndEndProber(LoadContext context, ClientPool<?> subscribers, Publishers publishers) {
    this.context = context;
    this.subscribers = subscribers;
    this.publishers = publishers;
  }

  /**
   * Sends opening probes until every client has received one, or throws once none has arrived for a
   * while.
   */
  void awaitOpeningProbes(Consumer<ProbeRequest> sender)
      throws SetupException, InterruptedException {
    Predicate<RecordedClient> probed = client -> client.hasSeen(Marker.OPENING_PROBE);
    if (!probeUntil(Marker.OPENING_PROBE, probed, OPENING_TIMEOUT, sender)) {
      String cause =
          publishers
              .lastFailure()
              .map(failure -> "publishing failed: " + failure)
              .orElse("messages do not get from the publisher to every node");
      failIfAny(
          probed.negate(), "received no probe in " + Units.format(OPENING_TIMEOUT) + ": " + cause);
    }
    failIfAny(RecordedClient::lacksCursor, "found no cursor in the frame of a message");
  }

  void send(ProbeRequest request) {
    request.rooms().stream()
        .filter(room -> context.slice().publishes(context.schedule().track(room, 0)))
        .forEach(
            room ->
                publishers.publish(
                    0,
                    room,
                    context.marker().probe(context.schedule().track(room, 0), request.kind()),
                    outcome -> {}));
  }

  /**
   * Waits for clients to reconnect. Publishing a probe trims the stream, which could remove a
   * message that an absent client still needs.
   */
  void awaitReconnects() throws InterruptedException {
    Polling.whileProgressing(
        RECONNECT_TIMEOUT.plus(context.reconnect().longestWait()), this::absentClients);
  }

  /** Sends closing probes until each client has all messages or is idle for {@code quiet}. */
  void awaitClosingProbes(Duration quiet, Consumer<ProbeRequest> sender)
      throws InterruptedException {
    Predicate<RecordedClient> complete = client -> client.recorder().isComplete();
    Predicate<RecordedClient> isQuiet =
        client ->
            context.clock().nowNanos() - client.recorder().lastActiveNanos() > quiet.toNanos();
    Predicate<RecordedClient> probed = client -> client.hasSeen(Marker.CLOSING_PROBE);
    if (probeUntil(
        Marker.CLOSING_PROBE,
        probed.and(complete.or(isQuiet)),
        CLOSING_TIMEOUT.plus(quiet),
        sender)) {
      return;
    }
    RunWarnings diagnostics = context.diagnostics();
    reportIfAny(
        complete.or(isQuiet).negate(),
        "still got messages at the deadline: inconclusive",
        diagnostics::invalidate);
    reportIfAny(client -> !client.isInAllRooms(), "never reconnected", diagnostics::warn);
    reportIfAny(
        probed.negate().and(RecordedClient::isInAllRooms),
        "stayed connected but got no closing probe",
        diagnostics::warn);
  }

  private void failIfAny(Predicate<RecordedClient> condition, String problem)
      throws SetupException {
    List<Map.Entry<Integer, FrameTrace.LastFrames>> frames =
        subscribers.collect(condition, client -> Map.entry(client.number(), client.lastFrames()));
    if (!frames.isEmpty()) {
      throw SetupStep.FIRST_PROBE.failed(
          "%s %s%nThe last frames of one:%s"
              .formatted(
                  formatClients(frames.stream().map(Map.Entry::getKey).toList()),
                  problem,
                  frames.get(0).getValue()));
    }
  }

  private long absentClients() {
    subscribers.check();
    return subscribers.numbersOf(client -> !client.isInAllRooms()).size();
  }

  private boolean probeUntil(
      int kind, Predicate<RecordedClient> done, Duration timeout, Consumer<ProbeRequest> sender)
      throws InterruptedException {
    Deque<Integer> unprobed = new ArrayDeque<>();
    boolean inTime =
        Polling.whileProgressing(
            timeout,
            () -> {
              subscribers.check();
              if (System.nanoTime() - nextRoundNanos >= 0) {
                nextRoundNanos = System.nanoTime() + INTERVAL_NANOS;
                sender.accept(new ProbeRequest(kind, nextRooms(kind, unprobed)));
              }
              return subscribers
                  .collect(
                      done.negate(), client -> 1 + client.recorder().roomsWithout(kind).count())
                  .stream()
                  .mapToLong(Long::longValue)
                  .sum();
            });
    sender.accept(new ProbeRequest(kind, List.of()));
    return inTime;
  }

  /** Takes the rooms of one round from a queue, which is refilled with those that lack a probe. */
  private List<Integer> nextRooms(int kind, Deque<Integer> unprobed) {
    if (unprobed.isEmpty()) {
      subscribers
          .collect(client -> true, client -> client.recorder().roomsWithout(kind).toArray())
          .stream()
          .flatMapToInt(IntStream::of)
          .distinct()
          .forEach(unprobed::add);
    }
    return Stream.generate(unprobed::remove)
        .limit(Math.min(ROOMS_PER_ROUND, unprobed.size()))
        .toList();
  }

  private void reportIfAny(
      Predicate<RecordedClient> condition, String problem, Consumer<String> reporter) {
    List<Integer> clients = subscribers.numbersOf(condition);
    if (!clients.isEmpty()) {
      reporter.accept(formatClients(clients) + " " + problem);
    }
  }

  private static String formatClients(List<Integer> clients) {
    return (clients.size() == 1 ? "client " : "clients ")
        + clients.stream().limit(MAX_NAMED).map(String::valueOf).collect(joining(", "))
        + (clients.size() > MAX_NAMED ? " and " + (clients.size() - MAX_NAMED) + " more" : "");
  }
}
