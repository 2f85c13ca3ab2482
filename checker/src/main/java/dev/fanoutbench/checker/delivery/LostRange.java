package dev.fanoutbench.checker.delivery;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.delivery.LossClassifier.CursorSkip;
import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Gap;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.result.LossCause;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Predicate;

/**
 * Consecutive messages of one track that a client lost for one cause. It words the evidence, and
 * finds the fault that led to the loss.
 */
record LostRange(
    LossClassifier context, int first, int last, LossCause cause, boolean withoutFault) {
  /** A node takes a while to notice that a fault is over, and to subscribe again. */
  private static final long AFTERMATH_NANOS = SECONDS.toNanos(1);

  /** Formats a time on the run's clock, as in "1.25 s". */
  static String seconds(long nanos) {
    return BigDecimal.valueOf(nanos, 9).setScale(2, RoundingMode.HALF_UP) + " s";
  }

  String evidence() {
    return describeClient()
        + describeStream().map(facts -> "; " + facts).orElse("")
        + "; "
        + describeGap()
        + ".";
  }

  /** Returns the fault that destroyed the messages, or else disconnected or delayed the client. */
  Optional<FaultEvent> fault(FaultIndex faults) {
    if (withoutFault || context.client().connections().isEmpty()) {
      return Optional.empty();
    }
    if (cause == LossCause.REDIS) {
      return context.track().destroyerOf(first);
    }
    CursorSkip skip = context.skipOf(first);
    long dueNanos = context.track().dueNanos(first);
    OptionalInt left = context.disconnectAfter(dueNanos, skip);
    Connection connection = context.connection(left.orElse(context.connectionOf(skip.epoch())));
    Predicate<FaultEvent> hit =
        fault -> fault.scope().includes(context.client().client(), connection.node());
    long nanos = left.isPresent() ? connection.toNanos() : dueNanos;
    long untilNanos =
        left.isPresent() ? nanos : skip.atOpening() ? skip.nanos() : context.laterDueNanos(first);
    return faults
        .lastActive(nanos, nanos, hit)
        .or(() -> faults.lastActive(nanos - AFTERMATH_NANOS, nanos, hit))
        .or(() -> faults.firstStarted(nanos, untilNanos, hit));
  }

  private String describeClient() {
    List<Connection> connections = context.client().connections();
    if (connections.isEmpty()) {
      return "The client never connected";
    }
    long dueNanos = context.track().dueNanos(first);
    CursorSkip skip = context.skipOf(first);
    int on = context.connectionOf(skip.epoch());
    OptionalInt left = context.disconnectAfter(dueNanos, skip);
    if (left.isEmpty()) {
      return context.isResumeAfter(dueNanos, skip)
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
        + (cause != LossCause.AWAY && connections.get(back).resumed()
            ? " and resumed"
            : " and did not resume");
  }

  private Optional<String> describeStream() {
    Track track = context.track();
    if (cause == LossCause.AWAY) {
      return Optional.empty();
    }
    if (!track.hasStream()) {
      return Optional.of(
          cause == LossCause.UNEXPLAINED
              ? "the server's store cannot be read"
              : track.seen.contains(first, last + 1L)
                  ? "other clients received " + pronoun()
                  : "the server accepted " + pronoun());
    }
    if (cause == LossCause.REDIS) {
      return track
          .destroyerOf(first)
          .map(
              fault ->
                  "the stream lacked %s after the fault at %s"
                      .formatted(pronoun(), seconds(fault.fromNanos())));
    }
    return Optional.of(cause == LossCause.TRIMMED ? describeTrimming() : describeRetention());
  }

  private String describeTrimming() {
    CursorSkip skip = context.skipOf(last);
    long goneNanos = context.track().goneByNanos(last, skip.nanos());
    return goneNanos != Track.UNKNOWN
        ? "the stream had dropped " + pronoun() + " by " + seconds(goneNanos)
        : "the stream had dropped %s by about %s, when the server replayed from its oldest entry"
            .formatted(pronoun(), seconds(skip.nanos()));
  }

  private String describeRetention() {
    long heldNanos = context.heldUntilNanos(first, context.skipOf(first));
    if (heldNanos == Track.UNKNOWN) {
      return cause == LossCause.CONNECTED
          ? "other clients received " + pronoun()
          : "no reading shows whether the stream held " + pronoun() + " then";
    }
    return "the stream still held "
        + pronoun()
        + " at "
        + (heldNanos == ClientHistory.NEVER ? "the end" : seconds(heldNanos));
  }

  private String describeGap() {
    if (!context.isSignalled()) {
      return "no gap came";
    }
    CursorSkip skip = context.skipOf(cause == LossCause.TRIMMED ? last : first);
    int gapsAtSkip = context.client().epochs().get(skip.epoch()).gaps();
    Gap gap = context.client().gaps().get(Math.max(context.firstGap(), gapsAtSkip - 1));
    return "a gap (" + gap.reason() + ") came at " + seconds(gap.atNanos());
  }

  private String pronoun() {
    return first == last ? "it" : "them";
  }
}
