package dev.fanoutbench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.target.TargetFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is accepted and refused of a target file with a client program, before anything starts. */
class ClientProgramFileTest {
  @TempDir Path folder;

  private Variant variant(String scenario, String nodes) throws IOException {
    String yaml =
        "{%s, client: {command: [node, client.js]}, publish: {via: pubsub}}".formatted(nodes);
    Path file = Files.writeString(folder.resolve("mine.yaml"), yaml);
    return ScenarioFile.builtIn(scenario, Map.of())
        .withTargets(List.of(TargetFile.open(file, Map.of())))
        .variants()
        .get(0);
  }

  @Test
  void allClientsCanBeDroppedAndTheVariantNamesTheProgram() throws IOException {
    Variant variant =
        variant("reconnect-storm", "urls: ['wss://localhost:1/a', 'wss://localhost:2/a']");

    assertThat(variant.name()).doesNotContain("client.js");
    assertThat(variant.labels()).containsEntry("client", "node client.js");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          trim-overrun    | urls: ['ws://127.0.0.1:1/']                              | can only be dropped all at once
          slow-client     | urls: ['ws://127.0.0.1:1/']                              | can only be dropped all at once
          reconnect-storm | urls: ['wss://chat.invalid/']                            | with no proxy between
          reconnect-storm | urls: ['wss://a.invalid/', 'wss://b.invalid/']           | has no certificate
          reconnect-storm | urls: ['ws://127.0.0.1:1/a', 'ws://127.0.0.1:2/b']       | may differ only in host and port
          reconnect-storm | urls: ['mqtt://127.0.0.1']                               | does not know this scheme's port
          reconnect-storm | command: [s, '{port}'], subscribe: 'ws://x:{port}/{node}' | {node} cannot go with "client"
          """)
  void whatTheProxyCannotDoIsRefused(String scenario, String nodes, String problem) {
    assertThatThrownBy(() -> variant(scenario, nodes))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(problem);
  }
}
