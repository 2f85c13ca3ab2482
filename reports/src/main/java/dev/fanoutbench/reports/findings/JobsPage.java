package dev.fanoutbench.reports.findings;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.result.Jobs.Fates;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The page of a scenario of jobs. */
final class JobsPage {
  private JobsPage() {}

  static Page of(Result result, List<VariantRuns> variants, DeliveryMaps maps) {
    Findings findings = new Findings(result, variants);
    Tables tables = new Tables(variants);
    RunTables runs = new RunTables(result);
    List<Block> body = new ArrayList<>(List.of(tables.fates(), Glossary.variants(variants), maps));
    body.addAll(SweepCharts.allOf(variants));
    body.add(tables.latency());
    body.addAll(new LatencyCharts(variants).blocks());
    body.addAll(
        List.of(
            tables.inTime(),
            tables.causes(),
            tables.streams(),
            tables.publishes(),
            runs.faults(),
            runs.expectations(),
            tables.resources()));
    body.addAll(runs.origin());
    return new Page(
        result.name(),
        result.question(),
        result.setup(),
        result.status(),
        findings.warnings(),
        Stream.of(
                findings.outcomes(JobsPage::outcome),
                Retention.sentences(variants),
                Picks.of(result, variants).paragraphs())
            .flatMap(List::stream)
            .toList(),
        tables.jobsHeadline(),
        body);
  }

  private static String outcome(VariantRuns variant) {
    Tally totals = variant.totals();
    List<String> flaws = new ArrayList<>();
    if (totals.lost() > 0) {
      flaws.add(
          "lost %s of %s (%s) %s"
              .formatted(
                  Numbers.count((double) totals.lost()),
                  Phrases.counted(totals.owed(), "job"),
                  Numbers.percent(variant.lostShare()),
                  variant.mainCause()));
    }
    name(variant.jobs(Fates::doneMoreThanOnce), "did %s more than once", flaws);
    name(variant.jobs(Fates::deadLettered), "dead-lettered %s", flaws);
    name(variant.jobs(Fates::stillPending), "left %s pending", flaws);
    if (flaws.isEmpty()) {
      flaws.add(
          (variant.notAccepted() > 0 ? "did the rest once" : "did every job once")
              + (totals.outOfOrder() == 0 ? " and in order" : ""));
    }
    name(totals.outOfOrder(), "did %s out of order", flaws);
    name(totals.unexpected(), "did %s that nobody sent", flaws);
    List<String> alarms = alarms(variant);
    if (!alarms.isEmpty()) {
      flaws.add("raised inspect's alarm for " + Phrases.listed(alarms, "and"));
    }
    return String.join("; ", flaws);
  }

  static List<String> alarms(VariantRuns variant) {
    return variant.runs().stream()
        .flatMap(run -> requireNonNull(run.jobs()).streams().alarms().stream())
        .distinct()
        .toList();
  }

  private static void name(long jobs, String phrase, List<String> flaws) {
    if (jobs > 0) {
      flaws.add(phrase.replace("%s", Phrases.counted(jobs, "job")));
    }
  }
}
