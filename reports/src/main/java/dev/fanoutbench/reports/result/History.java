package dev.fanoutbench.reports.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What happened to each client in one run. A publisher numbers its messages per room, from 0.
 *
 * @param clients may be made as they are asked for
 */
public record History(int format, Iterable<Client> clients) {

  /** One client's connections, gaps and messages. */
  public record Client(
      int client, String room, List<Connection> connections, List<Gap> gaps, List<Range> ranges) {}

  /** From {@code subscribed} to the disconnect, if there was one. */
  public record Connection(String node, double fromMs, @Nullable Double toMs, boolean resumed) {}

  /** A {@code gap} frame; needless if no loss lies at it. */
  public record Gap(double atMs, String reason, boolean needless) {}

  /** Consecutive messages of one publisher, with the times at which the first and last were due. */
  public record Range(
      int publisher,
      int first,
      int last,
      double fromMs,
      double toMs,
      Fate fate,
      @Nullable Cause cause) {}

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
