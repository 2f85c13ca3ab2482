package dev.fanoutbench.reports.findings;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.result.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The page of one scenario's variants. */
final class ComparisonPage {
  private ComparisonPage() {}

  static Page of(Result result, List<VariantRuns> variants, DeliveryMaps maps) {
    Findings findings = new Findings(result, variants);
    Tables tables = new Tables(variants);
    RunTables runs = new RunTables(result);
    List<Block> body =
        new ArrayList<>(List.of(tables.comparison(), Glossary.variants(variants), maps));
    body.addAll(SweepCharts.allOf(variants));
    body.add(tables.latency());
    body.addAll(new LatencyCharts(variants).blocks());
    body.addAll(
        List.of(
            tables.inTime(),
            tables.causes(),
            tables.gaps(),
            runs.worstClients(),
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
                findings.outcomes().stream(),
                findings.orders().stream(),
                Retention.sentences(variants).stream(),
                Picks.of(result, variants).paragraphs().stream(),
                findings.sampling().stream())
            .flatMap(sentences -> sentences)
            .toList(),
        tables.headline(),
        body);
  }
}
