package dev.fanoutbench.chaos;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.target.TargetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checks that every built-in scenario has an upper bound on loss. */
class BuiltInExpectationsTest {
  private static final List<String> ALL_LOSS = List.of("lost", "lost-share", "lost-vs-predicted");

  @TempDir Path folder;

  static List<String> builtIns() {
    return BuiltInScenarios.NAMES;
  }

  @ParameterizedTest
  @MethodSource("builtIns")
  void everyVariantHasAnUpperBoundOnItsLoss(String name) throws IOException {
    for (Variant variant : ScenarioFile.builtIn(name, Map.of()).variants()) {
      assertThat(boundedFromAbove(variant)).as(variant.name()).containsAnyElementsOf(ALL_LOSS);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"steady", "rolling-deploy", "graceful-deploy", "reconnect-storm"})
  void aTargetHasAnUpperBoundOnItsLoss(String name) throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("mine.yaml"),
            """
            command: [sh, server.sh, "{port}"]
            subscribe: ws://127.0.0.1:{port}/{room}
            publish: {via: pubsub}
            """);
    Scenario scenario =
        ScenarioFile.builtIn(name, Map.of()).withTargets(List.of(TargetFile.open(file, Map.of())));

    assertThat(boundedFromAbove(scenario.variants().get(0))).containsAnyElementsOf(ALL_LOSS);
  }

  private static Set<String> boundedFromAbove(Variant variant) {
    return variant.expectations().stream()
        .flatMap(expectation -> expectation.json().entrySet().stream())
        .filter(entry -> entry.getValue() instanceof Map<?, ?> bound && bound.containsKey("max"))
        .map(Map.Entry::getKey)
        .collect(toSet());
  }
}
