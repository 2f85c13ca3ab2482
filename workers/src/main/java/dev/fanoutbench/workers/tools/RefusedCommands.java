package dev.fanoutbench.workers.tools;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.redis.Reply;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects notes on the figures that Redis refuses to give. Managed services rename commands or
 * deny them by ACL, and a tool then continues without them.
 */
final class RefusedCommands {
  private final List<String> notes = new ArrayList<>();

  /**
   * Whether Redis refused the command, in which case the consequence is noted with Redis's reason.
   * Throws any other failure, such as a lost connection.
   */
  boolean refused(Reply reply, String consequence) {
    if (reply.isError("ERR") || reply.isError("NOPERM")) {
      // Redis appends the arguments of a command that it does not know, even a whole script.
      String reason = requireNonNull(reply.failure()).reason().split(", with args", 2)[0];
      notes.add(consequence + ": " + reason);
      return true;
    }
    reply.check();
    return false;
  }

  /** Returns the positive number in a reply. Otherwise notes the consequence and returns null. */
  @Nullable Long bytes(Reply reply, String consequence) {
    if (refused(reply, consequence)) {
      return null;
    }
    if (reply.isNil() || reply.number() <= 0) {
      notes.add(consequence + ": Redis gave no figure");
      return null;
    }
    return reply.number();
  }

  List<String> notes() {
    return List.copyOf(notes);
  }
}
