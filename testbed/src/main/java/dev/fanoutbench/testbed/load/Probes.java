package dev.fanoutbench.testbed.load;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Step;
import dev.fanoutbench.testbed.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Finds out, with messages that are not counted, when a run can start and when it is over. */
final class Probes {

  private static final Duration OPENING_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration RETURN_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration CLOSING_TIMEOUT = Duration.ofSeconds(30);
  private static final long INTERVAL_NANOS = MILLISECONDS.toNanos(100);
  private static final int MAX_NAMED = 10;

  private final Venue venue;
  private final Audience audience;
  private final Publishers publishers;
  private long nextRoundNanos = System.nanoTime();

  Probes(Venue venue, Audience audience, Publishers publishers) {
    this.venue = venue;
    this.audience = audience;
    this.publishers = publishers;
  }

  /** Returns when every client has received a probe. */
  void open(Consumer<ProbeRequest> sender) throws SetupException, InterruptedException {
    Predicate<Subscriber> probed = client -> client.hasSeen(Marker.OPENING_PROBE);
    if (!probeUntil(Marker.OPENING_PROBE, probed, OPENING_TIMEOUT, sender)) {
      String cause =
          publishers
              .lastFailure()
              .map(failure -> "publishing failed: " + failure)
              .orElse("messages do not get from the publisher to every node");
      refuse(
          probed.negate(), "received no probe in " + Units.format(OPENING_TIMEOUT) + ": " + cause);
    }
    if (venue.wire().protocol().promisesCursors()) {
      refuse(client -> !client.hasSoundCursor(), "found no cursor in the frame of a message");
    }
  }

  void send(ProbeRequest request) {
    request.rooms().stream()
        .filter(room -> venue.hand().publishes(venue.schedule().track(room, 0)))
        .forEach(
            room ->
                publishers.publish(0, room, venue.marker().probe(request.kind()), outcome -> {}));
  }

  /** A probe could trim away a message that an absent client is about to ask for. */
  void awaitReturn() throws InterruptedException {
    Waiting.until(RETURN_TIMEOUT.plus(venue.reconnect().longestWait()), this::allAreSubscribed);
  }

  /** Waits for whatever is late. A client that lacks messages must have been quiet for so long. */
  void close(Duration quiet, Consumer<ProbeRequest> sender) throws InterruptedException {
    Predicate<Subscriber> complete = client -> client.log().isComplete();
    Predicate<Subscriber> isQuiet =
        client -> venue.clock().nowNanos() - client.activeNanos() > quiet.toNanos();
    Predicate<Subscriber> probed = client -> client.hasSeen(Marker.CLOSING_PROBE);
    if (probeUntil(
        Marker.CLOSING_PROBE,
        probed.and(complete.or(isQuiet)),
        CLOSING_TIMEOUT.plus(quiet),
        sender)) {
      return;
    }
    Remarks remarks = venue.remarks();
    remark(
        complete.or(isQuiet).negate(),
        "still got messages at the deadline: inconclusive",
        remarks::spoil);
    remark(client -> !client.isSubscribed(), "never returned", remarks::warn);
    remark(
        probed.negate().and(Caller::isSubscribed),
        "stayed connected but got no closing probe",
        remarks::warn);
  }

  private void refuse(Predicate<Subscriber> who, String what) throws SetupException {
    List<Map.Entry<Integer, String>> frames =
        audience.collect(who, client -> Map.entry(client.log().client(), client.lastFrames()));
    if (!frames.isEmpty()) {
      throw Step.FIRST_PROBE.failed(
          "%s %s%nThe last frames of one:%s"
              .formatted(
                  named(frames.stream().map(Map.Entry::getKey).toList()),
                  what,
                  frames.get(0).getValue()));
    }
  }

  private boolean allAreSubscribed() {
    return audience.numbersOf(client -> !client.isSubscribed()).isEmpty();
  }

  private boolean probeUntil(
      int kind, Predicate<Subscriber> done, Duration timeout, Consumer<ProbeRequest> sender)
      throws InterruptedException {
    boolean inTime =
        Waiting.until(
            timeout,
            () -> {
              if (System.nanoTime() - nextRoundNanos >= 0) {
                nextRoundNanos = System.nanoTime() + INTERVAL_NANOS;
                List<Integer> rooms =
                    audience.collect(
                        client -> client.isSubscribed() && !client.hasSeen(kind),
                        client -> client.room);
                sender.accept(new ProbeRequest(kind, rooms.stream().distinct().toList()));
              }
              return audience.numbersOf(done.negate()).isEmpty();
            });
    sender.accept(new ProbeRequest(kind, List.of()));
    return inTime;
  }

  private void remark(Predicate<Subscriber> who, String what, Consumer<String> remark) {
    List<Integer> clients = audience.numbersOf(who);
    if (!clients.isEmpty()) {
      remark.accept(named(clients) + " " + what);
    }
  }

  private static String named(List<Integer> clients) {
    return (clients.size() == 1 ? "client " : "clients ")
        + clients.stream().limit(MAX_NAMED).map(String::valueOf).collect(joining(", "))
        + (clients.size() > MAX_NAMED ? " and " + (clients.size() - MAX_NAMED) + " more" : "");
  }
}
