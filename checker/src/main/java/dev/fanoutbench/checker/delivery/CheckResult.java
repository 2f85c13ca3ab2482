package dev.fanoutbench.checker.delivery;

import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.RunHistory;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.CloseStatistics;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.LossBreakdown;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.PublishCounts;
import dev.fanoutbench.checker.result.Tally;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The checker's result for one run.
 *
 * @param subscriptions empty if each client has one subscription, for the whole run
 * @param owedAfterWarmup the number of owed deliveries that were due after warm-up
 * @param timedAfterWarmup the number of those that latency would cover if nothing were lost
 * @param seenThoughFailed the number of publishes that were reported as failed but reached a client
 * @param closes null for a run of jobs, as are {@code corrupted} and {@code orders}
 */
public record CheckResult(
    PublishCounts published,
    Tally totals,
    LossBreakdown loss,
    List<ClientTally> clients,
    List<ClientTally> subscriptions,
    List<FaultRecord> faults,
    History history,
    long owedAfterWarmup,
    long timedAfterWarmup,
    long seenThoughFailed,
    @Nullable CloseStatistics closes,
    @Nullable Long corrupted,
    @Nullable OrderAgreement orders) {
  /** The result of a run in which nothing was counted. */
  public static final CheckResult EMPTY =
      new CheckResult(
          new PublishCounts(0, 0, 0, 0, 0, 0),
          Tally.ZERO,
          LossBreakdown.of(0, 0, Map.of()),
          List.of(),
          List.of(),
          List.of(),
          new History(History.FORMAT, List.of()),
          0,
          0,
          0,
          null,
          null,
          null);

  /** Checks a run without publishers' connection failures and without comparing orders. */
  public static CheckResult check(RunHistory history) {
    return check(history, List.of(), null);
  }

  /**
   * Checks a run of fan-out.
   *
   * @param publishers the closes and refusals of each publisher's connection to a room
   * @param orders null to skip the check that clients agree on one order
   */
  public static CheckResult check(
      RunHistory history, List<List<ConnectionFailure>> publishers, @Nullable OrderGraph orders) {
    return new DeliveryChecker(history).check(publishers, orders);
  }
}
