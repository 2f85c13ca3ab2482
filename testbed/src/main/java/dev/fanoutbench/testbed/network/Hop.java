package dev.fanoutbench.testbed.network;

/** The places where a proxy can stand. */
public enum Hop {
  CLIENT_NODE,
  NODE_REDIS,
  PUBLISHER_REDIS
}
