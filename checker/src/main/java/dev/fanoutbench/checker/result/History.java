package dev.fanoutbench.checker.result;

import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_EMPTY;
import static com.fasterxml.jackson.annotation.JsonInclude.Include.NON_NULL;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What happened to each client in one run. A publisher numbers its messages per room, from 0.
 *
 * @param clients the clients' histories, which may be computed lazily
 */
public record History(int format, Iterable<Client> clients) {
  /** The format version of saved histories and results. */
  public static final int FORMAT = 1;

  /**
   * The connections, gaps and messages of one subscription. A client's subscriptions follow each
   * other.
   *
   * @param corrupted the number of copies with a changed payload; null if that was not checked
   * @param stay null if each client has one subscription, for the whole run
   */
  public record Client(
      int client,
      String room,
      List<Connection> connections,
      List<Gap> gaps,
      List<Range> ranges,
      @JsonInclude(NON_EMPTY) List<Refusal> refusals,
      @JsonInclude(NON_NULL) @Nullable Long corrupted,
      @JsonInclude(NON_NULL) @Nullable Stay stay) {}

  /**
   * When a subscription was owed its room's messages.
   *
   * @param fromMs null if the client was never confirmed in the room before it left
   * @param toMs null if the client did not leave
   * @param sockets the client's connections, with its first subscription
   */
  public record Stay(
      @Nullable Double fromMs,
      @Nullable Double toMs,
      @JsonInclude(NON_EMPTY) List<Connection> sockets) {}

  /**
   * One connection, from {@code subscribed} to the disconnect, if there was one.
   *
   * @param close null if the connection lasted to the end, or if the result does not record closes
   */
  public record Connection(
      String node,
      double fromMs,
      @Nullable Double toMs,
      boolean resumed,
      @JsonInclude(NON_NULL) @Nullable Close close) {}

  /**
   * How a connection ended.
   *
   * @param code the code of the server's close frame, if it sent one
   * @param reason the server's own text, which may be empty, or else what the client observed
   * @param fault the fault that explains the close, as {@link FaultRecord#fault} names it, or null
   */
  public record Close(Closer by, @Nullable Integer code, String reason, @Nullable String fault) {}

  /** Who ended a connection. */
  public enum Closer {
    /** The server, with a close frame or its protocol's own disconnect packet. */
    SERVER,
    /** The harness's client. */
    CLIENT,
    /** The connection was reset or ended with no close frame. */
    NOBODY;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /**
   * Attempts to connect to one node that failed alike, with the times of the first and the last.
   *
   * @param status the HTTP status; null if there was no response, or the failure came after it
   * @param fault the fault that explains them, as {@link FaultRecord#fault} names it, or null
   */
  public record Refusal(
      String node,
      double fromMs,
      double toMs,
      long count,
      @Nullable Integer status,
      String reason,
      @Nullable String fault) {}

  /** A {@code gap} frame. It is {@code needless} if the client lost nothing at that point. */
  public record Gap(double atMs, String reason, boolean needless) {}

  /**
   * Consecutive messages of one publisher with one fate, and the due times of the first and last.
   *
   * @param evidence a sentence that supports the cause of a loss
   * @param fault the fault that led to a loss, as {@link FaultRecord#fault} names it
   */
  public record Range(
      int publisher,
      int first,
      int last,
      double fromMs,
      double toMs,
      Fate fate,
      @Nullable LossCause cause,
      @JsonInclude(NON_NULL) @Nullable String evidence,
      @JsonInclude(NON_NULL) @Nullable String fault) {}

  /**
   * What became of a message at one client. A duplicate, or a message out of order, has a second
   * range beside that of its arrival. Jobs are done, pending or dead-lettered where messages are
   * live or replayed.
   */
  public enum Fate {
    LIVE,
    DONE,
    REPLAYED,
    DUPLICATED,
    OUT_OF_ORDER,
    PENDING,
    DEAD_LETTERED,
    LOST_AND_TOLD,
    LOST_SILENTLY;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
