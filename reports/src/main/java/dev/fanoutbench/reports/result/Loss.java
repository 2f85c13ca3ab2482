package dev.fanoutbench.reports.result;

import java.util.Map;

/**
 * Where the lost messages went.
 *
 * @param predicted what clients miss if nothing is replayed: their time away times their room's
 *     rate
 * @param withoutFault lost though due more than a second before the first fault
 */
public record Loss(double predicted, long withoutFault, Map<Cause, Long> byCause) {
  public long count(Cause cause) {
    return byCause.getOrDefault(cause, 0L);
  }
}
