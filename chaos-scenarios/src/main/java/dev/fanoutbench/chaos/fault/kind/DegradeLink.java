package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.infra.network.LinkConditions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Degrades some network links for a while.
 *
 * @param drainTime how long delayed traffic can still be in flight after the link is restored
 */
record DegradeLink(
    String verb,
    UnaryOperator<LinkConditions> change,
    LinkSelector links,
    Duration length,
    Duration drainTime)
    implements Fault {
  private static final Setting<Duration> BY =
      Setting.required(
          "by",
          ValueTypes.duration(Duration.ZERO, Duration.ofMinutes(1)),
          "The delay in each direction.");
  private static final Setting<Long> TO =
      Setting.required(
          "to", ValueTypes.size(1, 1L << 40), "Bytes per second, per connection and direction.");

  static final FaultKind BLACK_HOLE =
      new FaultKind(
          "black-hole",
          "Nothing passes, not even a close.",
          LinkSelector.settings(FaultKind.FOR),
          values -> of(values, "black hole", link -> link.withBlackHole(true)));
  static final FaultKind DELAY =
      new FaultKind(
          "delay-link",
          "Everything arrives later.",
          LinkSelector.settings(FaultKind.FOR, BY),
          values -> of(values, "delay", link -> link.withDelay(link.delay().plus(values.get(BY)))));
  static final FaultKind CAP =
      new FaultKind(
          "cap-link",
          "Limits the bandwidth.",
          LinkSelector.settings(FaultKind.FOR, TO),
          values -> of(values, "bandwidth cap", link -> link.withBandwidth(values.get(TO))));
  static final FaultKind LOSE_REPLIES =
      new FaultKind(
          "lose-replies",
          "Requests pass; a reply resets its connection instead.",
          LinkSelector.settings(FaultKind.FOR),
          values -> of(values, "lost replies", link -> link.withLosingReplies(true)));

  private static Fault of(SettingValues values, String verb, UnaryOperator<LinkConditions> change) {
    return new DegradeLink(
        verb,
        change,
        LinkSelector.of(values),
        FaultKind.time(values, FaultKind.FOR),
        values.find(BY).orElse(Duration.ZERO));
  }

  @Override
  public FaultRequirements requirements() {
    return links.requirements();
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    links.inject(
        context,
        verb,
        /* holdsTraffic= */ !change.apply(LinkConditions.CLEAR).losingReplies(),
        chosen -> {
          long readsBefore = reads(chosen);
          context.hold(length, chosen.stream().map(link -> link.impose(change)).toList());
          if (reads(chosen) == readsBefore) {
            context.markIneffective("nothing was sent over that link while it lasted");
          }
          context.sleep(drainTime);
        });
  }

  private static long reads(List<FaultyLink> links) {
    return links.stream().mapToLong(FaultyLink::reads).sum();
  }
}
