package dev.fanoutbench.experiments.api;

import static dev.fanoutbench.experiments.api.InstalledExamples.installed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the built-in protocols on the real servers under examples/, where those are installed. */
class ExampleServersIT extends TargetFixture {

  /** The first message, two in a row, and one more. Every run has at least 100. */
  private static final Set<Integer> SWALLOWED = Set.of(0, 7, 8, 99);

  private static final int RATE = 10;
  private static final Scenario TWO_NODES = SMALL.with("nodes", 2).with("clients", 6);
  private static final Scenario DROPPED =
      TWO_NODES.withFault("drop-clients", Map.of("at", "1s", "for", "1s"));

  private final List<Path> links = new ArrayList<>();

  /** JUnit would print a warning for each link that it has to delete. */
  @AfterEach
  void deleteLinks() throws IOException {
    for (Path link : links) {
      Files.delete(link);
    }
  }

  /** Spring closes a silent client at its first check after three heartbeats, so it gets four. */
  @ParameterizedTest
  @CsvSource({
    "spring/streams.yaml, /rooms/{room}, 12",
    "spring/sockjs.yaml, /rooms/{room}, 12",
    "sse/target.yaml, /rooms/{room}, 10",
    "graphql-ws/target.yaml, /rooms/{room}, 10",
    "socket.io/namespace.yaml, /chat/rooms/{room}, 10"
  })
  void clientsOutlastThreeHeartbeatsAndLoseOnlyWhatWasSwallowed(
      String file, String path, int seconds) throws Exception {
    assertLosesOnlyWhatWasSwallowed(file, path, seconds);
  }

  /** SignalR's clients ping every 15 seconds. */
  @ParameterizedTest
  @CsvSource({
    "spring/pubsub.yaml, 12",
    "actioncable/target.yaml, 10",
    "signalr/target.yaml, 46",
    "signalr/stateful.yaml, 46"
  })
  @Tag("long")
  void soDoTheClientsOfTheOtherExamples(String file, int seconds) throws Exception {
    assertLosesOnlyWhatWasSwallowed(file, "/rooms/{room}", seconds);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spring/pubsub.yaml",
        "spring/sockjs.yaml",
        "graphql-ws/target.yaml",
        "socket.io/namespace.yaml",
        "signalr/target.yaml"
      })
  @Tag("long")
  void everyPublishIsAcknowledgedAndReachesBothNodesInOrder(String file) throws Exception {
    RunResult run = runExample(TWO_NODES, file);

    assertThat(run.published().acknowledged()).isEqualTo(300);
    assertThat(run.totals()).isEqualTo(new Tally(1800, 1800, 0, 0, 0, 0, 0, 0, 0, 0, 0));
  }

  /** ioredis does not notice the demotion, and gets later messages through replication. */
  @Test
  @Tag("long")
  void aSubscriberThatStaysOnADemotedMasterReceivesMessagesAgain() throws Exception {
    Scenario failover =
        TWO_NODES.with("topology", "endpoint").withFault("fail-over", Map.of("at", "200ms"));

    RunResult run = runExample(failover, "ws-ioredis/target.yaml");

    assertThat(run.warnings()).noneMatch(warning -> warning.contains("closing probe"));
    assertThat(run.totals().disconnects()).isZero();
    assertThat(run.totals().lost()).isLessThan(run.totals().owed() / 2);
  }

  /** Action Cable promises no order: a pool of threads passes its broadcasts on. */
  @Test
  @Tag("long")
  void actionCableDeliversEveryPublishOnceOnBothNodes() throws Exception {
    RunResult run = runExample(TWO_NODES, "actioncable/target.yaml");

    assertThat(run.published().acknowledged()).isEqualTo(300);
    assertThat(run.totals())
        .isEqualTo(new Tally(1800, 1800, 0, 0, 0, run.totals().outOfOrder(), 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spring/pubsub.yaml",
        "spring/streams.yaml",
        "graphql-ws/target.yaml",
        "socket.io/namespace.yaml",
        "signalr/target.yaml",
        "actioncable/target.yaml",
        "clients/stomp-streams.yaml"
      })
  @Tag("long")
  void clientsInManyRoomsMoveAndLoseNothing(String file) throws Exception {
    RunResult run =
        runExample(
            SMALL
                .with("rooms", 6)
                .with("rooms-per-client", 3)
                .with("stay", "1500ms")
                .with("rate", 60),
            file);
    long owed = run.totals().owed();
    assertThat(run.subscriptions()).hasSizeGreaterThan(30);
    assertThat(owed).isGreaterThan(200);
    long reordered = file.startsWith("actioncable") ? run.totals().outOfOrder() : 0;
    assertThat(run.totals()).isEqualTo(new Tally(owed, owed, 0, 0, 0, reordered, 0, 0, 0, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spring/streams.yaml", "sse/target.yaml", "signalr/stateful.yaml"})
  @Tag("long")
  void aDroppedConnectionLosesNothing(String file) throws Exception {
    assertThat(runExample(DROPPED, file).totals())
        .isEqualTo(new Tally(1800, 1800, 0, 0, 0, 0, 0, 6, 6, 0, 0));
  }

  @ParameterizedTest
  @CsvSource({
    "spring/streams.yaml, kill-node",
    "spring/streams.yaml, stop-node",
    "sse/target.yaml, kill-node"
  })
  @Tag("long")
  void clientsResumeOnAnotherNodeAndLoseNothing(String file, String fault) throws Exception {
    Scenario scenario =
        TWO_NODES.withFault(fault, Map.of("node", 1, "at", "1s", "restart", "never"));

    assertThat(runExample(scenario, file).totals())
        .isEqualTo(new Tally(1800, 1800, 0, 0, 0, 0, 0, 3, 3, 0, 0));
  }

  @ParameterizedTest
  @ValueSource(strings = {"spring/streams.yaml", "sse/target.yaml"})
  @Tag("long")
  void aClientWhoseCursorWasTrimmedIsToldOfItsLoss(String file) throws Exception {
    Scenario longAbsence =
        SMALL
            .with("maxlen", 50)
            .with("rate", 200)
            .with("duration", "6s")
            .withFault("drop-clients", Map.of("at", "1s", "for", "3s"));
    Tally totals = runExample(longAbsence, file).totals();

    assertThat(totals.lost()).isPositive();
    assertThat(totals.lostSilently()).isZero();
    assertThat(totals.duplicated()).isZero();
    assertThat(totals.outOfOrder()).isZero();
  }

  @Test
  @Tag("long")
  void signalRTellsOfASessionThatDiedWithItsNode() throws Exception {
    Scenario kill =
        TWO_NODES.withFault("kill-node", Map.of("node", 1, "at", "1s", "restart", "never"));
    Tally totals = runExample(kill, "signalr/stateful.yaml").totals();

    assertThat(totals.gaps()).isEqualTo(3);
    assertThat(totals.lost()).isPositive();
    assertThat(totals.lostSilently()).isZero();
  }

  @Test
  @Tag("long")
  void aMutationThatTheServerRejectsIsShownWithItsError() throws Exception {
    String yaml = textToChange("graphql-ws/target.yaml").replace("{ publish(", "{ pubish(");

    assertThatThrownBy(() -> run(SMALL, yaml))
        .hasMessageContainingAll("publishing failed: GraphQL error", "Cannot query field");
  }

  /** Commands run in the target file's folder, so a changed copy needs the example around it. */
  private String textToChange(String file) throws IOException {
    Path original = installed(file);
    try (Stream<Path> entries = Files.list(original.getParent())) {
      for (Path entry : entries.toList()) {
        links.add(Files.createSymbolicLink(folder.resolve(entry.getFileName()), entry));
      }
    }
    return Files.readString(original);
  }

  private void assertLosesOnlyWhatWasSwallowed(String file, String path, int seconds)
      throws Exception {
    String yaml = textToChange(file);
    try (SwallowingRelay relay = new SwallowingRelay(SWALLOWED)) {
      Measurement measured =
          run(
              SMALL.with("rate", RATE).with("duration", seconds + "s"),
              yaml.substring(0, yaml.indexOf("\npublish:") + 1) + relay.publishTo(path));

      int owed = RATE * seconds;
      int lost = SWALLOWED.size();
      assertThat(onlyRun(measured).clients())
          .hasSize(5)
          .extracting(ClientTally::tally)
          .containsOnly(new Tally(owed, owed - lost, lost, lost, 0, 0, 0, 0, 0, 0, 0));
    }
  }

  private RunResult runExample(Scenario scenario, String file) throws Exception {
    Target target = Target.load(installed(file));
    return onlyRun(FanoutBench.savingTo(folder.resolve("results")).run(scenario, target));
  }
}
