package dev.fanoutbench.reports.page;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.map.DeliveryMapBuilder;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.timeline.TimelinePacker;
import dev.fanoutbench.reports.view.ClientTimelines;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.ReportPage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds the page for a result: a comparison, a gate or a capacity search. */
public final class PageFactory {
  private PageFactory() {}

  public static ReportPage of(ScenarioResult result, ResultFolder folder) throws IOException {
    return withTimelines(basePage(result, folder), TimelinePacker.of(result, folder));
  }

  /** Inserts the timelines after the delivery map, or at the end of a page that has none. */
  private static ReportPage withTimelines(ReportPage page, ClientTimelines timelines) {
    List<PageSection> body = new ArrayList<>(page.body());
    body.add(
        IntStream.range(0, body.size())
            .filter(i -> body.get(i) instanceof DeliveryMaps)
            .map(i -> i + 1)
            .findFirst()
            .orElse(body.size()),
        timelines);
    return page.withBody(body);
  }

  private static ReportPage basePage(ScenarioResult result, ResultFolder folder)
      throws IOException {
    List<VariantRuns> variants = VariantRuns.allOf(result, folder);
    if (!result.capacities().isEmpty()) {
      return new CapacityPage(result.capacities()).page(result, variants);
    }
    DeliveryMaps maps = DeliveryMapBuilder.of(result, variants, folder);
    if (result.gate() != null) {
      return new GatePage(result.gate()).page(result, variants, maps);
    }
    return ComparisonPage.of(result, variants, maps);
  }

  static PageSection repeatCommand(@Nullable String command) {
    return new PageSection.Command("To repeat it", requireNonNullElse(command, ""));
  }
}
