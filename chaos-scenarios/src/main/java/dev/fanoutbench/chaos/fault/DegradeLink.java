package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Setting;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.testbed.network.Conditions;
import dev.fanoutbench.testbed.network.Link;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Makes some links worse for a while.
 *
 * @param aftermath how long the traffic that it held up can take to pass
 */
record DegradeLink(
    String verb,
    UnaryOperator<Conditions> change,
    LinkChoice links,
    Duration length,
    Duration aftermath)
    implements Fault {
  private static final Setting<Duration> BY =
      Setting.required(
          "by",
          Forms.duration(Duration.ZERO, Duration.ofMinutes(1)),
          "The delay in each direction.");
  private static final Setting<Long> TO =
      Setting.required(
          "to", Forms.size(1, 1L << 40), "Bytes per second, per connection and direction.");

  static final FaultKind BLACK_HOLE =
      new FaultKind(
          "black-hole",
          "Nothing passes, not even a close.",
          LinkChoice.settings(FaultKind.FOR),
          values -> of(values, "black hole", link -> link.withBlackHole(true)));
  static final FaultKind DELAY =
      new FaultKind(
          "delay-link",
          "Everything arrives later.",
          LinkChoice.settings(FaultKind.FOR, BY),
          values -> of(values, "delay", link -> link.withDelay(link.delay().plus(values.get(BY)))));
  static final FaultKind CAP =
      new FaultKind(
          "cap-link",
          "Limits the bandwidth.",
          LinkChoice.settings(FaultKind.FOR, TO),
          values -> of(values, "bandwidth cap", link -> link.withBandwidth(values.get(TO))));
  static final FaultKind LOSE_REPLIES =
      new FaultKind(
          "lose-replies",
          "Requests pass; a reply resets its connection instead.",
          LinkChoice.settings(FaultKind.FOR),
          values -> of(values, "lost replies", link -> link.withLosingReplies(true)));

  private static Fault of(Values values, String verb, UnaryOperator<Conditions> change) {
    return new DegradeLink(
        verb,
        change,
        LinkChoice.of(values),
        FaultKind.time(values, FaultKind.FOR),
        values.find(BY).orElse(Duration.ZERO));
  }

  @Override
  public Needs needs() {
    return links.needs();
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    links.play(
        stage,
        verb,
        chosen -> {
          long readsBefore = reads(chosen);
          stage.hold(length, chosen.stream().map(link -> link.impose(change)).toList());
          if (reads(chosen) == readsBefore) {
            stage.missed("nothing was sent over that link while it lasted");
          }
          stage.linger(aftermath);
        });
  }

  private static long reads(List<Link> links) {
    return links.stream().mapToLong(Link::reads).sum();
  }
}
