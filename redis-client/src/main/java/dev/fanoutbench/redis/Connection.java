package dev.fanoutbench.redis;

import java.time.Duration;
import java.util.List;

/** A connection for commands, used by one thread. */
public interface Connection extends AutoCloseable {
  /**
   * Sends the commands in one pipeline, and returns a reply for each. If a reply times out, the
   * connection is closed and the remaining commands fail as unanswered.
   */
  List<Reply> exchange(List<Command> commands, Duration timeout);

  boolean isOpen();

  /** Closes the connection, and ends a blocked exchange. Safe to call from any thread. */
  @Override
  void close();
}
