package dev.fanoutbench.chaos.fault.kind;

import dev.fanoutbench.chaos.fault.Fault;
import dev.fanoutbench.chaos.fault.FaultContext;
import dev.fanoutbench.chaos.fault.FaultRequirements;
import dev.fanoutbench.infra.network.FaultyLink;
import java.io.IOException;

/** Resets every connection on some links. */
record ResetLink(LinkSelector links) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "reset-link",
          "A TCP reset of every connection on the link.",
          LinkSelector.settings(),
          values -> new ResetLink(LinkSelector.of(values)));

  @Override
  public FaultRequirements requirements() {
    return links.requirements();
  }

  @Override
  public void inject(FaultContext context) throws IOException, InterruptedException {
    links.inject(
        context,
        "reset",
        /* holdsTraffic= */ false,
        chosen -> {
          if (chosen.stream().mapToInt(FaultyLink::reset).sum() == 0) {
            context.markIneffective("that link had no connection");
          }
        });
  }
}
