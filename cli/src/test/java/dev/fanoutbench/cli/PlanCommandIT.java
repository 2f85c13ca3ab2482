package dev.fanoutbench.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.PlanResult;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

@Tag("long")
@Timeout(value = 15, unit = MINUTES)
class PlanCommandIT {
  /** 100 clients that each get 10 messages a second, and are away for a tenth of the time. */
  private static final String PRODUCT =
      """
      name: "<b>shop</b>"
      clients: 100
      rooms: 10
      rate: 100
      drops: {every: 100s, away: 10s}
      failovers-per-year: 4
      """;

  @TempDir static Path archives;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  private void call(String... arguments) throws Exception {
    try (ProgramProcess program = ProgramProcess.packaged(folder, archives, arguments)) {
      assertThat(program.process.waitFor()).as("%s%s", program.out(), program.err()).isZero();
    }
  }

  @Test
  void aProductWithFailoversGetsStreamsReplicatedAndTheLossOfPubSub() throws Exception {
    Files.writeString(folder.resolve("shop.yaml"), PRODUCT);

    call("plan", "shop.yaml", "--out", "out");

    PlanResult plan = new ResultFolder(folder.resolve("out")).plan();
    assertThat(plan.picks()).containsExactly("streams-replicated");
    assertThat(plan.designs())
        .extracting(PlanResult.Design::name)
        .containsExactly("pubsub", "streams", "hybrid", "streams-replicated");
    PlanResult.Design pubsub = plan.designs().get(0);
    assertThat(pubsub.lostSilentlyPerDay().value())
        .isCloseTo(1000 * 86_400 / 10.0, withinPercentage(25));
    assertThat(pubsub.retentionS()).isNull();
    assertThat(plan.designs().get(1).lostSilentlyPerDay().value()).isPositive();
    assertThat(plan.designs().get(3).lostSilentlyPerDay().basis())
        .isEqualTo(Figure.Basis.ZERO_IN_SHORT_RUN);
    Path page = folder.resolve("out/report.html");
    String html = Files.readString(page);
    assertThat(html)
        .contains("--strategy streams-replicated --max-age 1m")
        .doesNotContain("<b>shop");
    Files.delete(page);
    call("report", "out");
    assertThat(page).hasContent(html);
  }
}
