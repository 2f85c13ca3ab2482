package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The closed connections and failed handshakes of a run's subscribers and publishers. The counts
 * are exact, even if some groups are left out.
 *
 * @param groups the unexplained groups and then the explained ones, each sorted by descending count
 */
public record CloseStatistics(
    long closed,
    long closedUnexplained,
    long refused,
    long refusedUnexplained,
    List<Group> groups) {
  public static final CloseStatistics NONE = new CloseStatistics(0, 0, 0, 0, List.of());

  /**
   * Closes or refusals with the same role, reason and fault.
   *
   * @param by who closed the connections; null for refused handshakes
   * @param code the code of the close frame, or the HTTP status of a refusal
   * @param fault the fault that explains them, as {@link FaultRecord#fault} names it, or null
   * @param clients the number of subscribers or publishers affected
   * @param clientSuspect why the harness's own client may be at fault, or null
   */
  public record Group(
      Role role,
      History.@Nullable Closer by,
      @Nullable Integer code,
      String reason,
      @Nullable String fault,
      long count,
      long clients,
      double fromMs,
      double toMs,
      @Nullable String clientSuspect) {}

  /** The kind of client that owned the connections. */
  public enum Role {
    SUBSCRIBER,
    PUBLISHER;

    @JsonValue
    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
