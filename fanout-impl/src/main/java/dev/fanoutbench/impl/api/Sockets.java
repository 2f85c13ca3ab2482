package dev.fanoutbench.impl.api;

import dev.fanoutbench.support.EnumNames;

/** The WebSocket server library. */
public enum Sockets {
  NETTY,
  JAVA_WEBSOCKET;

  /** Returns the name used on the command line. */
  @Override
  public String toString() {
    return EnumNames.of(this);
  }
}
