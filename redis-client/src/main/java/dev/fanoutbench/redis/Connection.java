package dev.fanoutbench.redis;

import java.time.Duration;
import java.util.List;

/** A connection for commands, used by one thread. */
public interface Connection extends AutoCloseable {
  /**
   * Sends the commands in one pipeline, and returns a reply for each. Once a reply fails to come in
   * time, the connection is closed and the rest are unanswered.
   */
  List<Reply> exchange(List<Command> commands, Duration timeout);

  boolean isOpen();

  /** Safe to call from any thread; it ends an exchange that is waiting. */
  @Override
  void close();
}
