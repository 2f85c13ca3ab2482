package dev.fanoutbench.loadgen.publish;

import java.util.List;

/** The ways in which the load generator publishes a message. */
public enum PublisherKind {
  /** Straight to Redis, as the built-in node's strategy expects. */
  REDIS,
  /** Straight to Redis, both to the built-in node's channel and to its stream. */
  DUAL,
  /** PUBLISH to a channel that the target file names. */
  PUBSUB,
  /** XADD to a stream that the target file names. */
  STREAM,
  /** A WebSocket frame to a node. */
  SOCKET,
  /** An HTTP POST to a node. */
  HTTP;

  /** The kinds that a scenario can choose for the built-in node. */
  public static final List<PublisherKind> OF_BUILT_IN_NODE = List.of(REDIS, SOCKET, DUAL);

  /** The kinds that a target file can choose. */
  public static final List<PublisherKind> OF_TARGET_FILE = List.of(PUBSUB, STREAM, SOCKET, HTTP);
}
