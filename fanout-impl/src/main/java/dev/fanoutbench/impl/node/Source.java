package dev.fanoutbench.impl.node;

/** Where the messages of rooms come from: the reading half of a strategy. */
public interface Source extends AutoCloseable {
  /** Starts feeding a room. Never blocks: the room hears through its inlet when it is live. */
  Feed open(Inlet room);

  /** Stops reading, and settles with Redis what was already sent. */
  @Override
  void close();
}
