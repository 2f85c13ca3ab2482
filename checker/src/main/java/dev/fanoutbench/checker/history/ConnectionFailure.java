package dev.fanoutbench.checker.history;

/**
 * Closes or refusals of one subscriber or publisher, at one node, for one reason, close in time.
 *
 * @param fromNanos the time of the first
 * @param toNanos the time of the last
 * @param ageNanos how long the first connection or attempt had lasted
 */
public record ConnectionFailure(
    String node, CloseReason reason, long fromNanos, long toNanos, long count, long ageNanos) {

  /** These and some later ones as one entry. */
  ConnectionFailure plus(ConnectionFailure later) {
    return new ConnectionFailure(
        node, reason, fromNanos, later.toNanos, count + later.count, ageNanos);
  }

  boolean isLike(ConnectionFailure other) {
    return node.equals(other.node) && reason.equals(other.reason);
  }
}
