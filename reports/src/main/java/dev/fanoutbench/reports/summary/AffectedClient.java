package dev.fanoutbench.reports.summary;

import static java.util.Comparator.comparing;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.util.List;

/** A client that lost messages, or got them twice or out of order, in one run. */
public record AffectedClient(RunResult run, ClientTally client) {
  public static final int WORST_CLIENTS = 5;

  /** Returns up to {@link #WORST_CLIENTS} of the worst affected clients of each variant. */
  public static List<AffectedClient> worstOf(ScenarioResult result) {
    return result.byVariant().values().stream()
        .flatMap(
            runs ->
                runs.stream()
                    .flatMap(
                        run ->
                            run.clients().stream().map(client -> new AffectedClient(run, client)))
                    .filter(
                        affected ->
                            Tally.BY_SEVERITY.compare(affected.client.tally(), Tally.ZERO) > 0)
                    .sorted(
                        comparing(
                            affected -> affected.client.tally(), Tally.BY_SEVERITY.reversed()))
                    .limit(WORST_CLIENTS))
        .toList();
  }
}
