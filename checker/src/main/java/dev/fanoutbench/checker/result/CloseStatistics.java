package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The connections that ended during a run and the handshakes that failed, of subscribers and of
 * publishers. The counts are exact, even if some groups are left out.
 *
 * @param groups those that no fault explains first, and then the largest first
 */
public record CloseStatistics(
    long closed,
    long closedUnexplained,
    long refused,
    long refusedUnexplained,
    List<Group> groups) {
  public static final CloseStatistics NONE = new CloseStatistics(0, 0, 0, 0, List.of());

  /**
   * Closes or refusals that are alike.
   *
   * @param by who closed the connections; none for refused handshakes
   * @param code of the close frame, or the HTTP status of a refusal
   * @param fault the fault that explains them, as {@link FaultRecord#fault} names it
   * @param clients how many subscribers or publishers it happened to
   * @param clientSuspect why the harness's own client may be at fault, if it may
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

  /** Whose connections they were. */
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
