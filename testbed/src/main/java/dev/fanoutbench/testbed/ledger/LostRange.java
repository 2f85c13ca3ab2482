package dev.fanoutbench.testbed.ledger;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.testbed.ledger.Hole.Skip;
import dev.fanoutbench.testbed.ledger.Testimony.Connection;
import dev.fanoutbench.testbed.ledger.Testimony.Gap;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * Consecutive messages that a client lost for one cause, with the evidence in words and the fault
 * that led to it.
 */
record LostRange(Hole hole, int first, int last, Cause cause, boolean withoutFault) {
  /** A node takes a while to notice that a fault is over, and to subscribe again. */
  private static final long AFTERMATH_NANOS = SECONDS.toNanos(1);

  /** As in "1.25 s", on the run's clock. */
  static String seconds(long nanos) {
    return BigDecimal.valueOf(nanos, 9).setScale(2, RoundingMode.HALF_UP) + " s";
  }

  String evidence() {
    return client() + stream().map(facts -> "; " + facts).orElse("") + "; " + gap() + ".";
  }

  /** The fault that destroyed the messages, or else disconnected the client, or else held it up. */
  Optional<Incident> fault(FaultIndex faults) {
    if (withoutFault || hole.client().connections().isEmpty()) {
      return Optional.empty();
    }
    if (cause == Cause.REDIS) {
      return hole.track().destroyerOf(first);
    }
    Skip skip = hole.skipOf(first);
    long dueNanos = hole.track().dueNanos(first);
    OptionalInt left = hole.disconnectAfter(dueNanos, skip);
    Connection connection = hole.connection(left.orElse(hole.connectionOf(skip.epoch())));
    Predicate<Incident> hit =
        fault -> fault.scope().includes(hole.client().client(), connection.node());
    long nanos = left.isPresent() ? connection.toNanos() : dueNanos;
    long untilNanos =
        left.isPresent() ? nanos : skip.atOpening() ? skip.nanos() : hole.laterDueNanos(first);
    return faults
        .last(nanos, nanos, hit)
        .or(() -> faults.last(nanos - AFTERMATH_NANOS, nanos, hit))
        .or(() -> faults.next(nanos, untilNanos, hit));
  }

  private String client() {
    List<Connection> connections = hole.client().connections();
    if (connections.isEmpty()) {
      return "The client never connected";
    }
    long dueNanos = hole.track().dueNanos(first);
    Skip skip = hole.skipOf(first);
    int on = hole.connectionOf(skip.epoch());
    OptionalInt left = hole.disconnectAfter(dueNanos, skip);
    if (left.isEmpty()) {
      return hole.isResumeAfter(dueNanos, skip)
          ? "The client had resumed at " + seconds(connections.get(on).fromNanos())
          : "The client was connected to " + connections.get(on).node();
    }
    String since = seconds(connections.get(left.getAsInt()).toNanos());
    int back = Math.max(on, left.getAsInt() + 1);
    if (back == connections.size()) {
      return "The client left at " + since + " and never came back";
    }
    return "The client was away "
        + (back > left.getAsInt() + 1 ? "repeatedly " : "")
        + "from "
        + since
        + " to "
        + seconds(connections.get(back).fromNanos())
        + (cause != Cause.AWAY && connections.get(back).resumed()
            ? " and resumed"
            : " and did not resume");
  }

  private Optional<String> stream() {
    Track track = hole.track();
    if (cause == Cause.AWAY) {
      return Optional.empty();
    }
    if (!track.hasStream()) {
      return Optional.of(
          cause == Cause.UNEXPLAINED
              ? "the server's store cannot be read"
              : track.seen.contains(first, last + 1L)
                  ? "other clients received " + them()
                  : "the server accepted " + them());
    }
    if (cause == Cause.REDIS) {
      return track
          .destroyerOf(first)
          .map(
              fault ->
                  "the stream lacked %s after the fault at %s"
                      .formatted(them(), seconds(fault.fromNanos())));
    }
    return Optional.of(cause == Cause.TRIMMED ? trimming() : holding());
  }

  private String trimming() {
    Skip skip = hole.skipOf(last);
    long goneNanos = hole.track().goneByNanos(last, skip.nanos());
    return goneNanos != Track.UNKNOWN
        ? "the stream had dropped " + them() + " by " + seconds(goneNanos)
        : "the stream had dropped %s by about %s, when the server went on from its oldest entry"
            .formatted(them(), seconds(skip.nanos()));
  }

  private String holding() {
    long heldNanos = hole.heldUntilNanos(first, hole.skipOf(first));
    if (heldNanos == Track.UNKNOWN) {
      return cause == Cause.CONNECTED
          ? "other clients received " + them()
          : "no reading shows whether the stream held " + them() + " then";
    }
    return "the stream still held "
        + them()
        + " at "
        + (heldNanos == Testimony.NEVER ? "the end" : seconds(heldNanos));
  }

  private String gap() {
    if (!hole.isSignalled()) {
      return "no gap came";
    }
    Skip skip = hole.skipOf(cause == Cause.TRIMMED ? last : first);
    int gapsAtSkip = hole.client().epochs().get(skip.epoch()).gaps();
    Gap gap = hole.client().gaps().get(Math.max(hole.firstGap(), gapsAtSkip - 1));
    return "a gap (" + gap.reason() + ") came at " + seconds(gap.atNanos());
  }

  private String them() {
    return first == last ? "it" : "them";
  }
}
