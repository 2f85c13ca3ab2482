package dev.fanoutbench.reports.result;

import java.util.List;
import java.util.Map;

/**
 * One variant, played once.
 *
 * @param settings what tells this variant from the others; its strategy or target at least
 * @param folder where its histograms, history and logs are, within the result's folder
 * @param latencyMs over first copies after warm-up; all zero if there were none
 * @param deliveredWithin shares of what was owed after warm-up, so that loss counts as late
 */
public record Run(
    String name,
    Map<String, Object> settings,
    int repeat,
    long seed,
    String folder,
    boolean valid,
    List<String> warnings,
    List<Verdict> expectations,
    Published published,
    Tally totals,
    Loss loss,
    Latency latencyMs,
    Latency latencySteadyMs,
    Latency latencyDuringFaultsMs,
    List<Share> deliveredWithin,
    List<FaultRecord> faults,
    Generator generator,
    Map<String, String> redis,
    List<Sample> samples,
    List<ClientTally> clients) {

  /** The share of owed messages that arrived within a time. */
  public record Share(double ms, double share) {}

  public Run withExpectations(List<Verdict> verdicts) {
    return new Run(
        name,
        settings,
        repeat,
        seed,
        folder,
        valid,
        warnings,
        verdicts,
        published,
        totals,
        loss,
        latencyMs,
        latencySteadyMs,
        latencyDuringFaultsMs,
        deliveredWithin,
        faults,
        generator,
        redis,
        samples,
        clients);
  }
}
