package dev.fanoutbench.checker.delivery;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.result.History.Closer;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides which closes and refusals one fault can explain, by their time, kind and scope. */
final class FaultScope {
  /** How well a fault fits a failure, from worst to best. */
  enum Match {
    NONE,
    /** The fault was at another node, which may be behind the same proxy. */
    OTHER_NODE,
    /** The fault hit Redis or slowed the client, and the node may have reacted. */
    INDIRECT,
    DIRECT
  }

  /** The allowance for a shard's clock being ahead of the clock that timed the fault. */
  private static final long LEAD_NANOS = MILLISECONDS.toNanos(250);

  /** The time for a node or a client to notice what happened during a fault. */
  private static final long GRACE_NANOS = SECONDS.toNanos(3);

  private static final Pattern UNANSWERED_HEARTBEAT =
      Pattern.compile("(?i)(?<![a-z])(p[io]ng|heart.?beat|keep.?alive)");

  /** The codes that a proxy gives: normal closure, going away, restart, and gateway errors. */
  private static final Set<Integer> PROXY_CODES = Set.of(1000, 1001, 1012, 502, 503, 504);

  private final FaultEvent fault;
  private final boolean dropsClients;
  private final boolean throttlesClients;
  private final boolean holdsTraffic;
  private final boolean hitsRedis;

  FaultScope(FaultEvent fault) {
    this.fault = fault;
    dropsClients = fault.effects().contains(FaultEvent.Effect.DROPS_CLIENTS);
    throttlesClients = fault.effects().contains(FaultEvent.Effect.THROTTLES_CLIENTS);
    holdsTraffic = fault.effects().contains(FaultEvent.Effect.HOLDS_TRAFFIC);
    hitsRedis =
        fault.scope().equals(FaultEvent.Scope.ALL)
            || fault.effects().contains(FaultEvent.Effect.HITS_REDIS_LINK);
  }

  /** Whether a reason's text mentions a ping, pong, heartbeat or keep-alive. */
  static boolean mentionsHeartbeat(CloseReason reason) {
    return UNANSWERED_HEARTBEAT.matcher(reason.text()).find();
  }

  FaultEvent fault() {
    return fault;
  }

  /**
   * Returns how well the fault explains the entry's failure at {@code nanos}. {@code client} is a
   * subscriber's number, or {@link CloseAttribution#PUBLISHER}.
   */
  Match match(int client, ConnectionFailure failure, long nanos) {
    CloseReason reason = failure.reason();
    // An attempt that hangs fails long after its cause.
    long sinceNanos = reason.isRefusal() ? nanos - failure.ageNanos() : nanos;
    if (nanos <= 0
        || nanos < fault.fromNanos() - LEAD_NANOS
        || sinceNanos > fault.toNanos() + GRACE_NANOS
        || fault.scope().equals(FaultEvent.Scope.NONE)) {
      return Match.NONE;
    }
    boolean hitsClients = dropsClients || throttlesClients;
    boolean inScope =
        !(hitsClients && client == CloseAttribution.PUBLISHER)
            && fault.scope().includes(client, failure.node());
    if (reason.equals(CloseReason.LEFT) || dropsClients) {
      return reason.equals(CloseReason.LEFT) && dropsClients && inScope ? Match.DIRECT : Match.NONE;
    }
    if (!holdsTraffic && reason.by() == Closer.SERVER && mentionsHeartbeat(reason)) {
      return Match.NONE;
    }
    if (throttlesClients) {
      return inScope && !reason.isRefusal() ? Match.INDIRECT : Match.NONE;
    }
    if (inScope) {
      return hitsRedis ? Match.INDIRECT : Match.DIRECT;
    }
    boolean asByProxy = reason.code() == null || PROXY_CODES.contains(reason.code());
    return asByProxy && sinceNanos <= fault.toNanos() + LEAD_NANOS ? Match.OTHER_NODE : Match.NONE;
  }
}
