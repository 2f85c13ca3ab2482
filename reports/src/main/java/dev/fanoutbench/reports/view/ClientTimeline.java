package dev.fanoutbench.reports.view;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/**
 * What happened to one client in one run, as both the terminal and the page show it. All its text
 * is plain and {@linkplain Phrases#printable printable}.
 *
 * @param summary the client's room and counts
 * @param events in time order
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record ClientTimeline(String summary, List<Event> events) {
  /** A longer timeline is shortened to this many events, unless the user asks for all. */
  public static final int MAX_EVENTS = 200;

  /**
   * One event. For a range of messages, the time is when the first message was due.
   *
   * @param details further lines, such as the cause of a loss and the evidence
   */
  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public record Event(String time, Kind kind, String text, List<String> details) {}

  /** The kind of an event, which is shown as its label. */
  public enum Kind {
    FAULT,
    CONNECTED,
    CLOSED,
    REFUSED,
    JOINED,
    LEFT,
    GAP,
    LOST,
    REPLAYED,
    DUPLICATED,
    REORDERED,
    PENDING,
    DEAD_LETTER,
    /** A placeholder for events that a shortened timeline leaves out. */
    OMITTED;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
  }
}
