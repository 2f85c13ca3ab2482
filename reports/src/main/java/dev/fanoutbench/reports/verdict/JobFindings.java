package dev.fanoutbench.reports.verdict;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.result.JobStatistics.Fates;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import java.util.ArrayList;
import java.util.List;

/** Describes the outcome of one variant's jobs in words. */
public final class JobFindings {
  private JobFindings() {}

  public static String outcome(VariantRuns variant) {
    Tally totals = variant.totals();
    List<String> flaws = new ArrayList<>();
    if (totals.lost() > 0) {
      flaws.add(
          "lost %s of %s (%s) %s"
              .formatted(
                  NumberFormats.count((double) totals.lost()),
                  Phrases.pluralize(totals.owed(), "job"),
                  NumberFormats.percent(variant.lostShare()),
                  variant.mainCause()));
    }
    addUnlessZero(variant.sumJobs(Fates::doneMoreThanOnce), "did %s more than once", flaws);
    addUnlessZero(variant.sumJobs(Fates::deadLettered), "dead-lettered %s", flaws);
    addUnlessZero(variant.sumJobs(Fates::stillPending), "left %s pending", flaws);
    if (flaws.isEmpty()) {
      flaws.add(
          (variant.notAccepted() > 0 ? "did the rest once" : "did every job once")
              + (totals.outOfOrder() == 0 ? " and in order" : ""));
    }
    addUnlessZero(totals.outOfOrder(), "did %s out of order", flaws);
    addUnlessZero(totals.unexpected(), "did %s that nobody sent", flaws);
    List<String> alarms = alarms(variant);
    if (!alarms.isEmpty()) {
      flaws.add("raised inspect's alarm for " + Phrases.join(alarms, "and"));
    }
    return String.join("; ", flaws);
  }

  public static List<String> alarms(VariantRuns variant) {
    return variant.runs().stream()
        .flatMap(run -> requireNonNull(run.jobs()).streams().alarms().stream())
        .distinct()
        .toList();
  }

  private static void addUnlessZero(long jobs, String phrase, List<String> flaws) {
    if (jobs > 0) {
      flaws.add(phrase.replace("%s", Phrases.pluralize(jobs, "job")));
    }
  }
}
