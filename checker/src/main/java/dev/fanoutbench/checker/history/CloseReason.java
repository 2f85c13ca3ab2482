package dev.fanoutbench.checker.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.fanoutbench.checker.result.History.Closer;
import org.jspecify.annotations.Nullable;

/**
 * Why a connection ended, or why an attempt to connect failed (a <i>refusal</i>).
 *
 * @param by who closed the connection; null for a refusal
 * @param code the code of the server's close frame, or the HTTP status of a refusal
 */
public record CloseReason(@Nullable Closer by, @Nullable Integer code, String text) {
  /** A fault, or the end of the run, told the client to disconnect. */
  public static final CloseReason LEFT = byClient("the client left");

  public static final CloseReason END_OF_STREAM =
      byNobody("the connection ended with no close frame");

  public static CloseReason byServer(@Nullable Integer code, String text) {
    return new CloseReason(Closer.SERVER, code, text);
  }

  public static CloseReason byClient(String text) {
    return new CloseReason(Closer.CLIENT, null, text);
  }

  public static CloseReason byNobody(String text) {
    return new CloseReason(Closer.NOBODY, null, text);
  }

  public static CloseReason refused(@Nullable Integer status, String text) {
    return new CloseReason(null, status, text);
  }

  @JsonIgnore
  public boolean isRefusal() {
    return by == null;
  }

  /** Returns this reason as a refusal, for a connection that ended before it was subscribed. */
  public CloseReason asRefusal() {
    return isRefusal() ? this : refused(null, describe());
  }

  public CloseReason withText(String other) {
    return new CloseReason(by, code, other);
  }

  /** Returns a clause for an error message, including the code or status. */
  public String describe() {
    if (by == Closer.SERVER) {
      return "the server closed the connection"
          + (code == null ? "" : " with code " + code)
          + (text.isEmpty() ? "" : " \"" + text + "\"");
    }
    return code == null ? text : ("the server answered HTTP " + code + " " + text).strip();
  }
}
