package dev.fanoutbench.infra.network;

/** The places where a proxy can stand. */
public enum NetworkHop {
  CLIENT_NODE,
  NODE_REDIS,
  PUBLISHER_REDIS
}
