package dev.fanoutbench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.chaos.run.PreflightCheck;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.target.TargetSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetFileTest {
  private static final String STARTED =
      """
      command: [node, server.js, "{port}", "{redis_url}"]
      subscribe: ws://127.0.0.1:{port}/rooms/{room}
      publish:
        via: pubsub
      """;
  private static final String RUNNING =
      """
      urls: ["ws://127.0.0.1:1/{room}", "ws://127.0.0.1:2/{room}", "ws://127.0.0.1:3/{room}"]
      publish: {via: socket}
      """;

  @TempDir Path folder;

  private TargetSpec read(String yaml) throws IOException {
    return TargetFile.open(Files.writeString(folder.resolve("mine.yaml"), yaml), Map.of());
  }

  private Scenario scenarioWithTarget(String scenario, String yaml) throws IOException {
    return ScenarioFile.builtIn(scenario, Map.of()).withTargets(List.of(read(yaml)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "COMMAND: [node, server.js, {port}, {redis_url}]",
        "command: node server.js {port}  {redis_url}"
      })
  void aCommandMayBeTypedInSeveralWays(String line) throws IOException {
    String typed =
        "\uFEFF"
            + STARTED.replaceFirst(".*", line).replace("pubsub", "PubSub").replace("\n", "\r\n");

    assertThat(read(typed)).isEqualTo(read(STARTED));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      `"{port}", `   | ``                 | :1: each node needs a port of its own
      "{port}"       | "{prot}"           | :1: unknown placeholder "prot"; did you mean "port"?
      server.js      | "{room}"           | :1: {room} cannot be used here
      ws://          | http://            | :2: expected a URL such as ws://
      :{port}/       | :8080/             | :2: subscribe must lead to the node
      ws://          | ws://me:pw@        | :2: a URL cannot carry a password
      {room}         | {room}?t=${TOKEN}  | :2: the environment variable TOKEN is empty or not set
      subscribe      | subscibe           | :2: unknown key "subscibe"; did you mean "subscribe"?
      pubsub         | http               | :4: "to" is missing
      pubsub         | pubsub~  field: x  | :5: "field" goes with "via: stream"
      pubsub         | pubsub~  body: x   | :5: body must hold {payload} once
      pubsub         | pubsub~join: {a: b}| :5: expected a text here; put it in single quotes
      pubsub         | pubsub~stop: x     | :5: "stop" needs urls
      pubsub         | pubsub~urls: x     | :1: "command" is for a server that the harness starts
      pubsub         | pubsub~files: x    | :5: there is no file
      pubsub         | pubsub~protocol: mqtt | :5: unknown protocol "mqtt"
      pubsub         | socket~protocol: socket.io | :4: Socket.IO takes an event
      pubsub         | pubsub~resume: {cursor: x, query: a} | :5: write {cursor} once
      pubsub         | pubsub~resume: {gap: "{room}"} | :5: {room} cannot be used here
      pubsub         | pubsub~headers: {Upgrade: x} | :5: this header cannot be set
      """)
  void aMistakeNamesItsLine(String right, String wrong, String message) {
    assertThatThrownBy(() -> read(STARTED.replace(right, wrong.replace('~', '\n'))))
        .hasMessageContaining("mine.yaml" + message);
  }

  @Test
  void aFrameKeepsTheWhiteSpaceThatItQuotes() throws IOException {
    assertThat(read(STARTED + "join: \"SUB {room}\\r\\n\"").clientConfig().join())
        .contains(Template.of("SUB {room}\r\n"));
  }

  @Test
  void aNoBreakSpaceIsNamed() {
    assertThatThrownBy(() -> read(STARTED.replace("command: ", "command:\u00a0")))
        .hasMessageContaining("no-break space");
  }

  @Test
  void aTargetRunsAloneUnlessAFlagNamesAStrategy() throws IOException {
    Scenario both =
        ScenarioFile.builtIn("rolling-deploy", Map.of(TopLevelSection.STRATEGY, "streams"))
            .withTargets(List.of(read(STARTED)));

    assertThat(scenarioWithTarget("rolling-deploy", STARTED).variants())
        .extracting(Variant::name, Variant::warnings)
        .containsExactly(tuple("mine", List.of()));
    assertThat(both.variants())
        .extracting(Variant::name, variant -> variant.expectations().size())
        .containsExactly(tuple("mine", 1), tuple("streams", 2));
  }

  @Test
  void retentionIsSweptOnlyWhereItReachesTheTarget() throws IOException {
    assertThat(scenarioWithTarget("trim-overrun", STARTED.replace("pubsub", "stream")).variants())
        .extracting(Variant::name)
        .containsExactly("mine maxlen=200", "mine maxlen=10000");
    assertThat(scenarioWithTarget("trim-overrun", STARTED).variants())
        .extracting(Variant::warnings)
        .containsExactly(List.of("the scenario's \"maxlen\" does not reach this target"));
  }

  @Test
  void runningServersAreTheNodes() throws IOException {
    Variant variant =
        scenarioWithTarget("rolling-deploy", RUNNING + "stop: restart {node}").variants().get(0);

    assertThat(variant.values().get(TopLevelSection.NODES)).isEqualTo(3);
    assertThat(variant.warnings()).singleElement().asString().contains("kill-node runs \"stop\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      rolling-deploy | kill-node cannot be played on mine: its file has no "stop" command
      gc-pause       | it needs a server that the harness starts
      redis-restart  | the Redis of a running server is out of reach
      migrate        | only a built-in node can change its strategy
      remote-redis   | round-trip cannot be set for mine
      """)
  void aScenarioThatTheTargetCannotSupportIsRefused(String scenario, String message) {
    assertThatThrownBy(() -> scenarioWithTarget(scenario, RUNNING)).hasMessageContaining(message);
  }

  @Test
  void aSingleRoomTargetRefusesSeveralRooms() {
    assertThatThrownBy(() -> scenarioWithTarget("steady", STARTED.replace("{room}", "lobby")))
        .hasMessageContaining("use --rooms 1");
  }

  @Test
  void aPasswordNeverGoesOnACommandLine() {
    assertThatThrownBy(
            () ->
                PreflightCheck.check(
                    scenarioWithTarget("steady", STARTED),
                    new RedisSource.Url("redis://:secret@127.0.0.1:1"),
                    ShardingMode.NONE))
        .hasMessageContaining("read REDIS_URL");
  }
}
