package dev.fanoutbench.chaos.fault;

import dev.fanoutbench.testbed.network.Link;
import java.io.IOException;

/** Resets every connection on some links. */
record ResetLink(LinkChoice links) implements Fault {
  static final FaultKind KIND =
      new FaultKind(
          "reset-link",
          "A TCP reset of every connection on the link.",
          LinkChoice.settings(),
          values -> new ResetLink(LinkChoice.of(values)));

  @Override
  public Needs needs() {
    return links.needs();
  }

  @Override
  public void play(Stage stage) throws IOException, InterruptedException {
    links.play(
        stage,
        "reset",
        chosen -> {
          if (chosen.stream().mapToInt(Link::reset).sum() == 0) {
            stage.missed("that link had no connection");
          }
        });
  }
}
