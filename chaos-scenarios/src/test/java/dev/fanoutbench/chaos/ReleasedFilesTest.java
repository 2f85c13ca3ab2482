package dev.fanoutbench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads scenario and target files that released builds accepted. These files are never edited. */
class ReleasedFilesTest {
  private static final Path SAVED = Path.of("src/test/resources/format-1");

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"rolling-deploy, 1", "migrate, 2", "mixed-topics, 1", "redis-failover, 2"})
  void aScenarioKeepsItsFaultsAndExpectations(String name, int faults) throws IOException {
    Scenario scenario =
        ScenarioFile.open(SAVED.resolve("scenarios/" + name + ".yaml").toString(), Map.of());

    assertThat(scenario.variants())
        .isNotEmpty()
        .allSatisfy(
            variant -> {
              assertThat(variant.faults()).hasSize(faults);
              assertThat(variant.expectations()).isNotEmpty();
            });
  }

  @ParameterizedTest
  @CsvSource({"nchan, HTTP", "socket-io, HTTP", "running, HTTP"})
  void aTargetKeepsItsWayToPublish(String name, PublisherKind via) throws IOException {
    TargetSpec target =
        TargetFile.open(SAVED.resolve("targets/" + name + ".yaml"), Map.of("TOKEN", "s3cret"));

    assertThat(target.publishConfig().kind()).isEqualTo(via);
    assertThat(target.supportsRooms()).isTrue();
  }

  @Test
  void aFileMayStateItsFormatAndANewerFormatIsRefused() throws IOException {
    Path same = Files.writeString(folder.resolve("same.yaml"), "format: 1\nnodes: 3");
    Path newer = Files.writeString(folder.resolve("newer.yaml"), "novelty: yes\nformat: 2");

    assertThat(ScenarioFile.open(same.toString(), Map.of()).setup()).startsWith("3 nodes");
    String refusal = "newer.yaml:2: the file has format 2, which needs a newer fanout-bench";
    assertThatThrownBy(() -> ScenarioFile.open(newer.toString(), Map.of()))
        .hasMessageEndingWith(refusal);
    assertThatThrownBy(() -> TargetFile.open(newer, Map.of())).hasMessageEndingWith(refusal);
  }
}
