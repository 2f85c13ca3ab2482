package dev.fanoutbench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.Setting;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.chaos.fault.ScheduledFault;
import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.ScenarioSchema;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ScenarioFileTest {
  private static final String CLEAN =
      """
      name: deploy
      strategy: [pubsub, streams-group]
      duration: 1m
      load:
        payload: 1KB
      faults:
        - fault: kill-node
          node: each
          at: 500ms
      expect:
        - lost: 0
      """;

  private static Scenario read(byte[] bytes, Map<Setting<?>, String> flags) throws IOException {
    return ScenarioFile.read("my.yaml", new ByteArrayInputStream(bytes), flags);
  }

  private static Scenario read(String text) throws IOException {
    return read(text.getBytes(UTF_8), Map.of());
  }

  static Stream<byte[]> spellings() {
    return Stream.of(
        ("\uFEFF" + CLEAN).getBytes(UTF_8),
        CLEAN.replace("\n", "\r\n").getBytes(UTF_8),
        CLEAN.getBytes(StandardCharsets.UTF_16),
        ("---\n# é\n" + CLEAN.replace("\n", "  # why\n")).getBytes(UTF_8),
        CLEAN
            .toUpperCase(Locale.ROOT)
            .replace("DEPLOY", "deploy")
            .replace("KILL-", "Kill_")
            .getBytes(UTF_8),
        CLEAN
            .replace("1m", "60 s")
            .replace("500ms", "'0.5s'")
            .replace("1KB", "1024")
            .getBytes(UTF_8),
        """
        {"name": "deploy", "strategy": ["pubsub", "streams-group"], "duration": "1m",
        \t"load":{"payload":\t1024},
        \t"faults": [{"fault": "kill-node", "node": "each", "at": "500ms"}], "expect": {"lost": 0}}
        """
            .getBytes(UTF_8));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void encodingAndSpellingDoNotChangeAScenario(byte[] file) throws IOException {
    assertThat(read(file, Map.of()).json()).isEqualTo(read(CLEAN).json());
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
      nodes: 2|durration: 5s => my.yaml:2: unknown key "durration"; did you mean "duration"?
      duration: 5 => my.yaml:1: duration: "5" is not a duration with a unit
      clients: 5 => my.yaml:1: "clients" belongs under "load:"
      load:|  nodes: 5 => my.yaml:2: "nodes" belongs at the top
      strategy: stream => my.yaml:1: strategy: unknown value "stream"; did you mean "streams"?
      strategy: [hybrid, Hybrid] => my.yaml:1: strategy lists hybrid twice
      nodes: 2|Nodes: 3 => my.yaml:2: "Nodes" is given twice, first at my.yaml:1
      nodes: => my.yaml:1: nodes has no value
      nodes: [1 => my.yaml:1: not valid YAML
      seed: [1, 2] => my.yaml:1: seed takes one value
          jobs:|strategy: pubsub => my.yaml:2: strategy has no meaning in a scenario of jobs
          jobs:|faults: [{fault: drop-clients, at: 1s, for: 1s}] => my.yaml:2: this drop-clients has no meaning
          jobs:|expect: {gaps: 0} => my.yaml:2: gaps has no meaning
          nodes: 3|jobs: {partitions: 2} => my.yaml:2: there are fewer partitions than nodes
          faults: [{fault: kill-producer, at: 1s}] => my.yaml:1: this kill-producer needs a scenario with a "jobs:" section
          expect: {dead-lettered: 0} => my.yaml:1: dead-lettered needs a scenario
      load: {clients: 1000001} => my.yaml:1: clients: 1000001 is not from 1 to 1000000
      load: {clients: 1.5} => my.yaml:1: clients: "1.5" is not a whole number
      duration: 1h|load: {rate: 1e6} => my.yaml:2: rate and duration make 3602000000 messages
      node: {maxlen: 5, max-age: 5s} => my.yaml:1: give maxlen or max-age, not both
      faults:|- fault: kil-node => my.yaml:2: unknown fault "kil-node"; did you mean "kill-node"?
      faults:|- {fault: kill-node, at: 1s} => my.yaml:2: "node" is missing
      faults:|- {fault: kill-node, at: 1s, node: 3} => my.yaml:2: there is no node 3; did you mean node 2
      faults:|- {fault: flush-redis, at: 11s} => my.yaml:2: flush-redis at 11s would never fire
      faults:|- {fault: fail-over, at: 1s} => my.yaml:2: fail-over needs "topology: sentinel"
      faults:|- {fault: flush-redis, at: 1s, four: 1s} => my.yaml:2: unknown flush-redis key "four"
      faults:|- {fault: kill-node, at: 1s, node: 1, over: 2s} => my.yaml:2: "over" spreads the turns
      faults:|- {fault: kill-node, at: 1s, node: 1, restart: never}|- {fault: kill-node, at: 2s, node: 1} => my.yaml:3: node 1 is gone by then
      expect:|- lots: 0 => my.yaml:2: unknown expectation "lots"; did you mean "lost"?
      expect:|- when: {strategy: pubsub} => my.yaml:2: this expectation bounds nothing
      expect:|- {when: {strategy: pubsob}, lost: 0} => did you mean "pubsub"?
      expect:|- {topic: rom, lost: 0} => my.yaml:2: unknown topic "rom"; did you mean "room"?
      expect:|- p99: 5 => my.yaml:2: p99: "5" is not a duration
      expect:|- lost: {min: 2, max: 1} => my.yaml:2: lost needs a min
      a: &a [*a] => nests deeper than
      `# nothing` => my.yaml: the file is empty
      """)
  void aMistakeGetsItsLineAndCause(String lines, String message) {
    assertThatThrownBy(() -> read(lines.replace('|', '\n')))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesWhatIsTooLargeOrNotUnicode() {
    String sweep = IntStream.rangeClosed(1, 20).boxed().toList().toString();
    assertThatThrownBy(() -> read("#".repeat(YamlFile.MAX_BYTES + 1)))
        .hasMessageContaining("larger than 256 KB");
    assertThatThrownBy(() -> read("nodes: " + sweep + "\nload: {rooms: " + sweep + "}"))
        .hasMessageContaining("more than 200 variants");
    assertThatThrownBy(() -> read("name: é!".getBytes(StandardCharsets.ISO_8859_1), Map.of()))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void listsExpandToVariantsThatConditionsSelect() throws IOException {
    Scenario scenario =
        read(
            """
        driver: [lettuce, jedis]
        faults: [{fault: kill-redis, at: 1s, down: [1s, 2s]}]
        expect: [{when: {driver: jedis, fault1.down: 2000ms}, lost: 0}]
        """);
    assertThat(scenario.variants())
        .extracting(Variant::name, variant -> variant.expectations().size())
        .containsExactly(
            tuple("streams lettuce fault1.down=1s", 0),
            tuple("streams lettuce fault1.down=2s", 0),
            tuple("streams jedis fault1.down=1s", 0),
            tuple("streams jedis fault1.down=2s", 1));
  }

  @Test
  void flagsOverrideTheFileAndFaultTimesFollowTheDuration() throws IOException {
    Scenario scenario =
        ScenarioFile.open(
            "Rolling-Deploy",
            Map.of(TopLevelSection.STRATEGY, "hybrid, pubsub", TopLevelSection.DURATION, "100s"));
    assertThat(scenario.variants()).extracting(Variant::name).containsExactly("hybrid", "pubsub");
    assertThat(scenario.variants().get(0).faults().get(0).at()).hasSeconds(15);
  }

  @Test
  void streamsThatCannotFitIntoRedisGetAWarning() throws IOException {
    String text =
        """
        strategy: [pubsub, streams]
        load: {clients: 10000, rooms: 200000, rooms-per-client: 20}
        """;
    assertThat(read(text).variants())
        .extracting(Variant::warnings)
        .containsExactly(
            List.of(),
            List.of(
                "a stream for each room takes at least 839 MB in Redis, which is more than redis.maxmemory"));
  }

  @Test
  void whatHasNoEffectGetsAWarning() throws IOException {
    Variant variant =
        read("""
        node: {routes: typing=pubsub}
        expect:
          - {when: {persistence: none, maxlen: 10000}, lost: 0}
          - {when: {persistence: aof}, lost: 0}
        """)
            .variants()
            .get(0);
    assertThat(variant.expectations()).hasSize(1);
    assertThat(variant.warnings())
        .containsExactly(
            "the route typing=pubsub matches no room; they have names like room-1",
            "the expectation at my.yaml:4 applies to no variant");
  }

  @Test
  void anAddedNodeCanBeHit() throws IOException {
    Scenario scenario =
        read("faults: [{fault: kill-node, node: 3, at: 5s}, {fault: add-node, at: 1s}]");
    assertThat(scenario.variants().get(0).faults())
        .extracting(ScheduledFault::name)
        .containsExactly("add-node", "kill-node");
  }

  static List<String> builtIns() {
    return BuiltInScenarios.NAMES;
  }

  @ParameterizedTest
  @MethodSource("builtIns")
  void aBuiltInScenarioHasAQuestionAndExpectationsAndRoundTrips(String name) throws IOException {
    Scenario scenario = read(BuiltInScenarios.text(name));
    assertThat(scenario.name()).isEqualTo(name);
    assertThat(scenario.question()).endsWith("?");
    assertThat(scenario.variants()).allMatch(variant -> variant.warnings().isEmpty());
    assertThat(scenario.variants()).allMatch(variant -> !variant.expectations().isEmpty());
    assertThat(read(ResultJson.MAPPER.writeValueAsString(scenario.json())).json())
        .isEqualTo(scenario.json());
  }

  @Test
  void theShippedSchemaIsCurrent() throws IOException {
    assertThat(Path.of("../docs/scenario.schema.json"))
        .as("renew it with: fanout-bench scenarios --schema")
        .hasContent(ScenarioSchema.text());
  }
}
