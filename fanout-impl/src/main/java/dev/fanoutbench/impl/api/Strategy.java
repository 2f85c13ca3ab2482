package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** How messages travel through Redis to the nodes. */
public enum Strategy {
  /** PUBLISH and SUBSCRIBE. A disconnected client or node misses messages, and gets no gap. */
  PUBSUB,
  /** As {@link #PUBSUB}, with SPUBLISH and SSUBSCRIBE, which a cluster does not broadcast. */
  PUBSUB_SHARDED,
  /** A stream per room. A client resumes from its cursor on any node, or gets a gap frame. */
  STREAMS,
  /** A consumer group per node. Protects a lagging node, but not a disconnected client. */
  STREAMS_GROUP,
  /** One consumer group for all nodes: a common mistake, in which each of N nodes gets 1/N. */
  STREAMS_SHARED_GROUP,
  /** The guarantees of {@link #STREAMS}, with live messages pushed through Pub/Sub. */
  HYBRID,
  /**
   * As {@link #STREAMS}, but nothing is acknowledged or delivered before a replica has it, so that
   * a failover to that replica takes nothing back. See {@link Backplane#withReplicas}.
   */
  STREAMS_REPLICATED;

  /** Whether a client that reconnects with a cursor gets the messages that it missed. */
  public boolean resumes() {
    return this == STREAMS || this == HYBRID || this == STREAMS_REPLICATED;
  }

  /** Whether Redis must have replicas. */
  public boolean needsReplicas() {
    return this == STREAMS_REPLICATED;
  }

  /** Whether nodes read through a consumer group. */
  public boolean usesGroup() {
    return this == STREAMS_GROUP || this == STREAMS_SHARED_GROUP;
  }

  /** Whether each message is stored in its room's stream. */
  public boolean usesStream() {
    return resumes() || usesGroup();
  }

  /** Returns the name used on the command line, such as {@code streams-group}. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
