package dev.fanoutbench.checker.result;

import java.util.Map;

/**
 * Where the lost messages went.
 *
 * @param predicted what clients miss if nothing is replayed: their time away times their room's
 *     rate
 * @param withoutFault due more than a second before the first fault, and no longer waiting in a
 *     backlog when it came
 */
public record LossBreakdown(double predicted, long withoutFault, Map<LossCause, Long> byCause) {
  public long count(LossCause cause) {
    return byCause.getOrDefault(cause, 0L);
  }
}
