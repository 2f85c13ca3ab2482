package dev.fanoutbench.impl.node;

/** The WebSocket close codes that a node sends. */
public final class CloseCode {
  public static final int UNANSWERED_PING = 1001;
  public static final int PROTOCOL_ERROR = 1002;
  public static final int BINARY_FRAME = 1003;
  public static final int BAD_REQUEST = 1008;
  public static final int TOO_BIG = 1009;
  public static final int RESTARTING = 1012;
  public static final int TRY_AGAIN = 1013;

  private CloseCode() {}
}
