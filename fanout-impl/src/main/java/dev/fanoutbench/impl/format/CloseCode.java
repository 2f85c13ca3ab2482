package dev.fanoutbench.impl.format;

/** The WebSocket close codes that a node sends. */
public final class CloseCode {
  public static final int NORMAL = 1000;
  public static final int UNANSWERED_PING = 1001;
  public static final int PROTOCOL_ERROR = 1002;
  public static final int BINARY_FRAME = 1003;
  public static final int NOT_UTF8 = 1007;
  public static final int BAD_REQUEST = 1008;
  public static final int TOO_BIG = 1009;
  public static final int RESTARTING = 1012;
  public static final int TRY_AGAIN = 1013;

  private CloseCode() {}

  /** Whether a close frame may carry this code, according to RFC 6455 and the IANA registry. */
  public static boolean mayBeSent(int code) {
    return (code >= 1000 && code <= 1003)
        || (code >= 1007 && code <= 1014)
        || (code >= 3000 && code <= 4999);
  }
}
