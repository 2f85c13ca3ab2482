package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;

/**
 * The lost messages by cause.
 *
 * @param predicted the loss expected if nothing is replayed: each client's time away times its
 *     room's rate
 * @param withoutFault the number of lost messages that were due in the control period, which ends a
 *     second before the first fault, and were not waiting in a backlog when the fault came
 * @param byRoomSize empty for jobs, and in a result that does not record it; as is {@code
 *     byAbsence}
 */
public record LossBreakdown(
    double predicted,
    long withoutFault,
    Map<LossCause, Long> byCause,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LossGroup> byRoomSize,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LossGroup> byAbsence) {
  /** Returns a breakdown by cause alone. */
  public static LossBreakdown of(
      double predicted, long withoutFault, Map<LossCause, Long> byCause) {
    return new LossBreakdown(predicted, withoutFault, byCause, List.of(), List.of());
  }

  public long count(LossCause cause) {
    return byCause.getOrDefault(cause, 0L);
  }
}
