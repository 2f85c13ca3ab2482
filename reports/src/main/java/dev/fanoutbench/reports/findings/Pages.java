package dev.fanoutbench.reports.findings;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.page.Stories;
import dev.fanoutbench.reports.result.Result;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes the page that suits a result. */
public final class Pages {
  private Pages() {}

  public static Page of(Result result, ResultFolder folder) throws IOException {
    return withStories(findings(result, folder), StoryPacker.of(result, folder));
  }

  /** The stories follow the delivery map, or end a page that has none. */
  private static Page withStories(Page page, Stories stories) {
    List<Block> body = new ArrayList<>(page.body());
    body.add(
        IntStream.range(0, body.size())
            .filter(i -> body.get(i) instanceof DeliveryMaps)
            .map(i -> i + 1)
            .findFirst()
            .orElse(body.size()),
        stories);
    return page.withBody(body);
  }

  private static Page findings(Result result, ResultFolder folder) throws IOException {
    List<VariantRuns> variants = VariantRuns.allOf(result, folder);
    if (!result.capacities().isEmpty()) {
      return new CapacityPage(result.capacities()).page(result, variants);
    }
    DeliveryMaps maps = Mapping.of(result, variants, folder);
    if (result.gate() != null) {
      return new GatePage(result.gate()).page(result, variants, maps);
    }
    return Nouns.of(result.runs()) == Nouns.JOBS
        ? JobsPage.of(result, variants, maps)
        : ComparisonPage.of(result, variants, maps);
  }

  static Block repeating(@Nullable String command) {
    return new Block.Command("To repeat it", requireNonNullElse(command, ""));
  }
}
