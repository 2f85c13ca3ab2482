package dev.fanoutbench.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.ResultStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Renders results that released builds saved. These files are never regenerated. */
class ReleasedFormatTest {
  @TempDir Path copy;

  private RenderedReport render(String name) throws IOException {
    Path saved = Path.of("src/test/resources/format-1", name);
    try (Stream<Path> files = Files.walk(saved)) {
      for (Path file : files.skip(1).toList()) {
        Files.copy(file, copy.resolve(saved.relativize(file)));
      }
    }
    RenderedReport report = RenderedReport.render(new ResultFolder(copy));
    assertThat(report.status()).isEqualTo(ResultStatus.MET);
    return report;
  }

  @Test
  void rendersAComparison() throws IOException {
    assertThat(render("run").text()).contains("pubsub lost", "pick streams");
    assertThat(copy.resolve("delivery-map.svg"))
        .content()
        .contains("lost silently, due", "replayed, due");
    assertThat(copy.resolve("report.html")).content().contains("jq .scenario");
  }

  @Test
  void rendersBenchmarks() throws IOException {
    assertThat(render("bench").text()).contains("deliveries/s", "times the throughput of pubsub");
  }
}
