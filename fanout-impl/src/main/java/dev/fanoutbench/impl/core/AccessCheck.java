package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.CloseCode;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies the rights of one connection to its commands. A check that throws refuses. */
final class AccessCheck {
  static final String FAILED = "the access check failed";

  private static final Logger LOG = LoggerFactory.getLogger(AccessCheck.class);

  private final AccessControl.Rights rights;
  private final NodeMetrics metrics;

  private AccessCheck(AccessControl.Rights rights, NodeMetrics metrics) {
    this.rights = rights;
    this.metrics = metrics;
  }

  /** Returns the check for a connection; null if its rights could not be found out. */
  static @Nullable AccessCheck of(
      AccessControl control,
      ConnectRequest request,
      Map<String, List<String>> headers,
      NodeMetrics metrics) {
    try {
      return new AccessCheck(control.rightsOf(request.query(), headers), metrics);
    } catch (RuntimeException failure) {
      record(failure, metrics);
      return null;
    }
  }

  /** Returns the command if it is allowed, and otherwise its refusal. */
  ClientCommand apply(ClientCommand command) {
    if (command instanceof ClientCommand.Join join) {
      return check(command, ClientCommand.JOIN, join.room());
    }
    return command instanceof ClientCommand.Publish publish
        ? check(command, ClientCommand.PUBLISH, publish.room())
        : command;
  }

  private ClientCommand check(ClientCommand command, String type, String room) {
    try {
      return rights.allows(room, type.equals(ClientCommand.PUBLISH))
          ? command
          : ClientCommand.invalid(type, room, "not allowed");
    } catch (RuntimeException failure) {
      record(failure, metrics);
      return new ClientCommand.Refused(type, room, CloseCode.TRY_AGAIN, FAILED);
    }
  }

  /** Logs only the first failure, since any client may be able to cause one. */
  private static void record(RuntimeException failure, NodeMetrics metrics) {
    if (metrics.failedAccessChecks.sum() == 0) {
      LOG.warn("The authorizer failed; further failures are only counted", failure);
    }
    metrics.failedAccessChecks.increment();
  }
}
