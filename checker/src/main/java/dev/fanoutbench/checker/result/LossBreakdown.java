package dev.fanoutbench.checker.result;

import java.util.Map;

/**
 * The lost messages by cause.
 *
 * @param predicted the loss expected if nothing is replayed: each client's time away times its
 *     room's rate
 * @param withoutFault the number of lost messages that were due in the control period, which ends a
 *     second before the first fault, and were not waiting in a backlog when the fault came
 */
public record LossBreakdown(double predicted, long withoutFault, Map<LossCause, Long> byCause) {
  public long count(LossCause cause) {
    return byCause.getOrDefault(cause, 0L);
  }
}
