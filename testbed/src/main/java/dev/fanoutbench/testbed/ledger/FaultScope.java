package dev.fanoutbench.testbed.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.reports.result.Closes.Role;
import dev.fanoutbench.reports.result.History.Closer;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The closes and refusals that one fault can explain, by their time, their node and their kind. The
 * fault's kind and nodes are read from its description; one that names neither, such as a fault of
 * Redis, can explain a failure at any node.
 */
final class FaultScope {
  /** How well a fault fits a failure, from worst to best. */
  enum Fit {
    NONE,
    /** The fault was at another node, which may be behind the same proxy. */
    OTHER_NODE,
    /** The fault hit Redis, or clients that it does not name. */
    INDIRECT,
    DIRECT
  }

  /** A shard's clock can be a little ahead of the one that timed the fault. */
  private static final long LEAD_NANOS = MILLISECONDS.toNanos(250);

  /** The time for a node or a client to notice what happened during a fault. */
  private static final long GRACE_NANOS = SECONDS.toNanos(3);

  private static final Pattern NODES = Pattern.compile("\\bnodes? (\\d+(?:, \\d+)*)");
  private static final Pattern NODE_NAME = Pattern.compile("node-(\\d+).*");
  private static final Pattern DROP = Pattern.compile("drop \\d+ clients?");
  private static final Pattern THROTTLE = Pattern.compile("(stall|slow down) \\d+ clients?");
  private static final Pattern HOLDS_TRAFFIC =
      Pattern.compile("(pause|stall|slow down|black hole|delay|bandwidth cap) .*");
  private static final Pattern UNANSWERED_HEARTBEAT =
      Pattern.compile("(?i)(?<![a-z])(p[io]ng|heart.?beat|keep.?alive)");

  /** Normal closure, going away and restarting; and a gateway's statuses. */
  private static final Set<Integer> PROXY_CODES = Set.of(1000, 1001, 1012, 502, 503, 504);

  private final Incident fault;
  private final List<String> nodes;
  private final boolean dropsClients;
  private final boolean throttlesClients;
  private final boolean holdsTraffic;
  private final boolean hitsRedis;
  private final boolean sparesNodes;

  FaultScope(Incident fault) {
    this.fault = fault;
    String description = fault.description();
    Matcher named = NODES.matcher(description);
    nodes = named.find() ? List.of(named.group(1).split(", ", -1)) : List.of();
    dropsClients = DROP.matcher(description).matches();
    throttlesClients = THROTTLE.matcher(description).matches();
    holdsTraffic = HOLDS_TRAFFIC.matcher(description).matches();
    hitsRedis = description.endsWith(" and Redis");
    sparesNodes = description.endsWith("between publishers and Redis");
  }

  /** Whether a reason speaks of a heartbeat that got no answer. */
  static boolean namesHeartbeat(CloseReason reason) {
    return UNANSWERED_HEARTBEAT.matcher(reason.text()).find();
  }

  Incident fault() {
    return fault;
  }

  /** How well the fault explains one of the entry's failures, which happened at {@code nanos}. */
  Fit fit(Role role, ConnectionFailure failure, long nanos) {
    CloseReason reason = failure.reason();
    // An attempt that hangs fails long after its cause.
    long sinceNanos = reason.isRefusal() ? nanos - failure.ageNanos() : nanos;
    if (nanos <= 0
        || nanos < fault.fromNanos() - LEAD_NANOS
        || sinceNanos > fault.toNanos() + GRACE_NANOS
        || sparesNodes) {
      return Fit.NONE;
    }
    if (reason.equals(CloseReason.LEFT) || dropsClients) {
      return reason.equals(CloseReason.LEFT) && dropsClients ? Fit.DIRECT : Fit.NONE;
    }
    if (!holdsTraffic && reason.by() == Closer.SERVER && namesHeartbeat(reason)) {
      return Fit.NONE;
    }
    if (throttlesClients) {
      return role == Role.SUBSCRIBER && !reason.isRefusal() ? Fit.INDIRECT : Fit.NONE;
    }
    if (nodes.isEmpty()) {
      return Fit.INDIRECT;
    }
    if (nodes.contains(NODE_NAME.matcher(failure.node()).replaceFirst("$1"))) {
      return hitsRedis ? Fit.INDIRECT : Fit.DIRECT;
    }
    boolean asByProxy = reason.code() == null || PROXY_CODES.contains(reason.code());
    return asByProxy && sinceNanos <= fault.toNanos() + LEAD_NANOS ? Fit.OTHER_NODE : Fit.NONE;
  }
}
