package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Archive;
import dev.fanoutbench.impl.node.Feed;

/** A room whose clients can be served from its stream. */
record ResumableFeed(Archive archive, Runnable onClose) implements Feed {
  @Override
  public void close() {
    onClose.run();
  }
}
