package dev.fanoutbench.reports.result;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A product's projection to its full size, as {@code plan.json} holds it.
 *
 * @param product the plan file's settings, defaults included
 * @param defaults the keys of {@code product} that the file left out
 * @param sizes the populations that were run, smallest first
 * @param valid false if a run was not valid even when repeated, so that figures are missing
 * @param picks the name of the recommended design; empty if every design loses silently
 * @param results the subfolders that hold the runs' own results and reports
 */
public record PlanResult(
    int format,
    String name,
    Map<String, Object> product,
    List<String> defaults,
    Size fullSize,
    List<Size> sizes,
    boolean valid,
    List<String> warnings,
    List<String> picks,
    List<Design> designs,
    List<String> results,
    Map<String, String> environment,
    @Nullable String command) {
  /** A population and its traffic. A delivery is one message to one client. */
  public record Size(int clients, int rooms, double rate, double deliveriesPerSecond) {}

  /**
   * What one strategy or target would lose and need. A figure is null if it cannot be known, or
   * does not apply. Losses count deliveries.
   *
   * @param lostPerDayByCause has no entry for a cause that does not occur
   * @param gapClientsPerDay the absences a day that outlast the retention
   * @param refusedPerFailover the publishes that are not accepted during one failover
   * @param redisBytes over all the servers that the design needs, as is {@code redisCores}
   * @param nodes enough to hold the p99 with one of them down
   * @param settings the node's command line and Redis's settings; empty for a target
   */
  public record Design(
      String name,
      @Nullable Figure lostPerDay,
      @Nullable Figure lostSilentlyPerDay,
      Map<String, @Nullable Figure> lostPerDayByCause,
      @Nullable Figure gapClientsPerDay,
      @Nullable Figure refusedPerFailover,
      @Nullable Figure retentionS,
      @Nullable Figure redisBytes,
      @Nullable Figure redisCores,
      @Nullable Figure nodes,
      List<String> settings) {}

  public ResultStatus status() {
    return valid ? ResultStatus.MET : ResultStatus.INVALID;
  }
}
