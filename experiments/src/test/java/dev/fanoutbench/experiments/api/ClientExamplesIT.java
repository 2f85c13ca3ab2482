package dev.fanoutbench.experiments.api;

import static dev.fanoutbench.experiments.api.InstalledExamples.installed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the programs under examples/clients. One that is not installed is skipped. */
class ClientExamplesIT extends TargetFixture {
  private static final Path CLIENTS = InstalledExamples.FOLDER.resolve("clients");

  /** The examples' heartbeats are 3 s apart. Each of two rooms gets 250 messages. */
  private static final Scenario THREE_HEARTBEATS =
      SMALL.with("duration", "10s").with("rooms", 2).with("clients", 6).with("rate", 50);

  /** Makes the marker of each hundredth message unreadable on the wire, below the library. */
  private static final String PLANT_LOSS =
      """
      const { Socket } = require("node:net");
      const { push } = Socket.prototype;
      Socket.prototype.push = function (bytes) {
        for (const marker of bytes?.toString("latin1").matchAll(/Zq[0-9a-f]{12}(0[0-9a-f]{6})/g) ?? []) {
          if (parseInt(marker[1], 16) % 100 === 10) bytes.write("X", marker.index);
        }
        return push.call(this, bytes);
      };
      """;

  private RunResult runFile(Scenario scenario, Path target) throws Exception {
    return onlyRun(
        FanoutBench.savingTo(folder.resolve("results")).run(scenario, Target.load(target)));
  }

  /** Returns a copy of an example's target file, whose commands still run in its folder. */
  private Path withPlantedLoss(Path example) throws IOException {
    Path plant = Files.writeString(folder.resolve("plant.cjs"), PLANT_LOSS);
    return Files.writeString(
        folder.resolve("planted.yaml"),
        Files.readString(example)
            .replace(
                "command: [", "command: [sh, -c, 'cd \"$0\" && exec \"$@\"', '" + CLIENTS + "', ")
            .replace("files: [", "files: [" + CLIENTS + "/")
            .replace(
                "client:\n", "client:\n  env: {NODE_OPTIONS: '--require \"" + plant + "\"'}\n"));
  }

  private void assertLosesOnlyWhatIsPlanted(String file) throws Exception {
    RunResult run = runFile(THREE_HEARTBEATS, withPlantedLoss(installed("clients/" + file)));

    assertThat(run.clients())
        .hasSize(6)
        .extracting(ClientTally::tally)
        .containsOnly(new Tally(250, 247, 3, 3, 0, 0, 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"stomp-pubsub.yaml", "socket.io-pubsub.yaml", "eventsource.yaml"})
  void aClientStaysConnectedAndLosesOnlyWhatIsPlanted(String file) throws Exception {
    assertLosesOnlyWhatIsPlanted(file);
  }

  @Test
  @Tag("long")
  void anMqttClientStaysConnectedAndLosesOnlyWhatIsPlanted() throws Exception {
    assertLosesOnlyWhatIsPlanted("mqtt.yaml");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"stomp-streams.yaml", "socket.io-streams.yaml", "eventsource.yaml", "mqtt.yaml"})
  @Tag("long")
  void nothingIsLostOnTwoNodesWithoutFaults(String file) throws Exception {
    RunResult run = runFile(THREE_HEARTBEATS.with("nodes", 2), installed("clients/" + file));

    assertThat(run.totals()).isEqualTo(new Tally(1500, 1500, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  @Test
  @Tag("long")
  void onlyAKeptMqttSessionSurvivesADrop() throws Exception {
    Scenario drop = SMALL.withFault("drop-clients", Map.of("at", "1s", "for", "1s"));

    assertThat(runFile(drop, installed("clients/mqtt-session.yaml")).totals().lost()).isZero();
    assertThat(runFile(drop, installed("clients/mqtt.yaml")).totals().lost()).isGreaterThan(450);
  }

  /** Both ways of balancing put half of the clients on the node that is killed. */
  @ParameterizedTest
  @CsvSource({
    "stomp-pubsub.yaml, spring/pubsub.yaml, true",
    "stomp-streams.yaml, spring/streams.yaml, false",
    "socket.io-pubsub.yaml, socket.io/pubsub.yaml, true",
    "eventsource.yaml, sse/target.yaml, false"
  })
  @Tag("long")
  void theLibraryAndTheBuiltInClientAgreeOnAKill(String file, String builtIn, boolean loses)
      throws Exception {
    Scenario kill =
        SMALL
            .with("nodes", 2)
            .with("clients", 40)
            .with("duration", "5s")
            .with("delay", "1s")
            .with("jitter", "0%")
            .withFault("kill-node", Map.of("node", 1, "at", "2s", "restart", "never"));

    RunResult library = runFile(kill, installed("clients/" + file));
    RunResult own = runFile(kill, InstalledExamples.FOLDER.resolve(builtIn));

    assertThat(own.totals().lost() > 0).isEqualTo(loses);
    assertThat(library.totals().lost()).isCloseTo(own.totals().lost(), withinPercentage(20));
    assertThat(library.totals().duplicated()).isEqualTo(own.totals().duplicated()).isZero();
    assertThat(library.totals().disconnects()).isEqualTo(own.totals().disconnects()).isEqualTo(20);
    assertThat(library.closes().closedUnexplained()).isZero();
    assertThat(library.loss().withoutFault()).isZero();
  }
}
