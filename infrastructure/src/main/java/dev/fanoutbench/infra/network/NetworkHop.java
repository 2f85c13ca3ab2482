package dev.fanoutbench.infra.network;

/** The network hops on which a proxy can be placed. */
public enum NetworkHop {
  CLIENT_NODE,
  NODE_REDIS,
  PUBLISHER_REDIS
}
