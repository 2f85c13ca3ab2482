package dev.fanoutbench.testbed.ledger;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.Closes;
import dev.fanoutbench.reports.result.FaultRecord;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Loss;
import dev.fanoutbench.reports.result.Orders;
import dev.fanoutbench.reports.result.Published;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Tally;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The checked outcome of one run.
 *
 * @param timedAfterWarmup those of the owed deliveries that latency would cover if nothing were
 *     lost
 * @param seenThoughFailed publishes that were reported as failed and still reached a client
 * @param closes none for jobs, as are {@code corrupted} and {@code orders}
 */
public record Ledger(
    Published published,
    Tally totals,
    Loss loss,
    List<ClientTally> clients,
    List<FaultRecord> faults,
    History history,
    long owedAfterWarmup,
    long timedAfterWarmup,
    long seenThoughFailed,
    @Nullable Closes closes,
    @Nullable Long corrupted,
    @Nullable Orders orders) {
  /** Of a run in which nothing was counted. */
  public static final Ledger BLANK =
      new Ledger(
          new Published(0, 0, 0, 0, 0, 0),
          Tally.ZERO,
          new Loss(0, 0, Map.of()),
          List.of(),
          List.of(),
          new History(Result.FORMAT, List.of()),
          0,
          0,
          0);

  private static final long CONTROL_MARGIN_NANOS = SECONDS.toNanos(1);

  /** Of a run without clients on sockets. */
  public Ledger(
      Published published,
      Tally totals,
      Loss loss,
      List<ClientTally> clients,
      List<FaultRecord> faults,
      History history,
      long owedAfterWarmup,
      long timedAfterWarmup,
      long seenThoughFailed) {
    this(
        published,
        totals,
        loss,
        clients,
        faults,
        history,
        owedAfterWarmup,
        timedAfterWarmup,
        seenThoughFailed,
        null,
        null,
        null);
  }

  /** Compares no orders, and knows of no publisher's connections. */
  public static Ledger check(Evidence evidence) {
    return check(evidence, List.of(), null);
  }

  /** {@code publishers} holds the closes and refusals of each publisher's connection to a room. */
  public static Ledger check(
      Evidence evidence, List<List<ConnectionFailure>> publishers, @Nullable OrderGraph orders) {
    return new Audit(evidence).ledger(publishers, orders);
  }

  /** What was due before this time is lost with no fault, if it is lost. */
  static long controlEndNanos(List<Incident> incidents) {
    return incidents.stream().mapToLong(Incident::fromNanos).min().orElse(Testimony.NEVER)
        - CONTROL_MARGIN_NANOS;
  }
}
