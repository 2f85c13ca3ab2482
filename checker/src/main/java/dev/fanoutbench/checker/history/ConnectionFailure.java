package dev.fanoutbench.checker.history;

/**
 * One or more closes or refusals of one subscriber or publisher, at one node, for one reason and
 * close together in time.
 *
 * @param fromNanos the time of the first failure
 * @param toNanos the time of the last failure
 * @param ageNanos how long the first connection or attempt had lasted
 */
public record ConnectionFailure(
    String node, CloseReason reason, long fromNanos, long toNanos, long count, long ageNanos) {

  /** Merges this entry with a later one. */
  ConnectionFailure plus(ConnectionFailure later) {
    return new ConnectionFailure(
        node, reason, fromNanos, later.toNanos, count + later.count, ageNanos);
  }

  boolean hasSameNodeAndReason(ConnectionFailure other) {
    return node.equals(other.node) && reason.equals(other.reason);
  }
}
