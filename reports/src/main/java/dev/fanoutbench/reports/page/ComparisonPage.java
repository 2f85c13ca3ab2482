package dev.fanoutbench.reports.page;

import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.verdict.DeliveryFindings;
import dev.fanoutbench.reports.verdict.JobFindings;
import dev.fanoutbench.reports.verdict.Recommendations;
import dev.fanoutbench.reports.verdict.RetentionAdvice;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The page of one scenario's variants. */
final class ComparisonPage {
  private ComparisonPage() {}

  static ReportPage of(ScenarioResult result, List<VariantRuns> variants, DeliveryMaps maps) {
    boolean jobs = WorkloadTerms.of(result.runs()) == WorkloadTerms.JOBS;
    DeliveryFindings findings = new DeliveryFindings(result, variants);
    VariantTables tables = new VariantTables(variants);
    RunTables runs = new RunTables(result);
    List<PageSection> body =
        new ArrayList<>(
            List.of(
                jobs ? tables.fates() : tables.comparison(),
                VariantDescriptions.variants(variants),
                maps));
    body.addAll(SweepCharts.allOf(variants));
    body.add(tables.latency());
    body.addAll(new LatencyCharts(variants).sections());
    body.addAll(List.of(tables.deliveredInTime(), tables.causes()));
    body.addAll(new PopulationTables(variants).all());
    body.addAll(jobs ? List.of(tables.streams()) : List.of(tables.gaps(), runs.worstClients()));
    body.addAll(
        List.of(tables.publishes(), runs.faults(), runs.expectations(), tables.resources()));
    body.addAll(runs.environmentSections());
    return new ReportPage(
        result.name(),
        result.question(),
        result.setupWithNotes(),
        result.status(),
        findings.warnings(),
        Stream.of(
                (jobs ? findings.outcomes(JobFindings::outcome) : findings.outcomes()).stream(),
                findings.orderDifferences().stream(),
                findings.clientProgramNotes().stream(),
                RetentionAdvice.sentences(variants).stream(),
                Recommendations.of(result, variants).paragraphs().stream(),
                findings.samplingNote().stream())
            .flatMap(sentences -> sentences)
            .toList(),
        jobs ? tables.jobsHeadline() : tables.headline(),
        body);
  }
}
