package dev.fanoutbench.loadgen.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.testbed.payload.Marker;
import org.jspecify.annotations.Nullable;

/** One subscription as its client follows it. Belongs to the client's thread. */
public final class Membership {
  /** How far a subscription has come. */
  enum State {
    PLANNED,
    /** The client wants to be in the room, and joins it on each connection. */
    ACTIVE,
    /** The client has sent its leave, and waits for the server to confirm it. */
    LEAVING,
    /** The client has sent a leave that nothing confirms, so messages may still follow. */
    LEFT,
    /** Nothing of the room may follow. */
    CLOSED
  }

  private static final byte[] NO_CURSOR = {};

  final Subscriptions.Subscription plan;
  final ClientLog log;
  private final String roomName;

  State state = State.PLANNED;

  /** Whether the client is in the room on its current connection. */
  boolean subscribed;

  /** When the join or leave that is not confirmed yet was sent; otherwise NEVER. */
  long requestNanos = ClientHistory.NEVER;

  /**
   * When, by {@link System#nanoTime}, to repeat a join that the server has refused; otherwise
   * NEVER.
   */
  long retryNanos = ClientHistory.NEVER;

  /** When the client first asked to join; NEVER if it has not. */
  long firstRequestNanos = ClientHistory.NEVER;

  /** When the client last joined the room or received a message that it can be owed. */
  long lastActiveNanos;

  /** The kind of the last probe since the client last joined, or 0. */
  int lastProbe;

  private byte[] cursor = NO_CURSOR;
  private int cursorLength;

  Membership(Subscriptions.Subscription plan, String roomName, ClientLog log) {
    this.plan = plan;
    this.roomName = roomName;
    this.log = log;
  }

  public String roomName() {
    return roomName;
  }

  /** Whether messages have begun to be owed. */
  boolean hasBegun() {
    return log.stay().owedFromNanos() != ClientHistory.NEVER;
  }

  /** Sets the cursor, or clears it if the range is empty. Allocates nothing, as a rule. */
  void setCursor(byte[] bytes, int from, int to) {
    cursorLength = to - from;
    cursor = cursorLength <= cursor.length ? cursor : new byte[cursorLength + Long.BYTES];
    System.arraycopy(bytes, from, cursor, 0, cursorLength);
  }

  @Nullable String cursor() {
    return cursorLength == 0 ? null : new String(cursor, 0, cursorLength, UTF_8);
  }

  /** A cursor that contains the payload is unusable: {@code resume.cursor} matches too much. */
  boolean lacksCursor(Marker marker) {
    return cursorLength == 0 || marker.indexIn(cursor, 0, cursorLength) >= 0;
  }
}
