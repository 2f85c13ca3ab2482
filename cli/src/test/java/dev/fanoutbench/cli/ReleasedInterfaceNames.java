package dev.fanoutbench.cli;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.chaos.scenario.ScenarioSchema;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.workers.tools.MemoryEstimate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Lists every name that users type or that their scripts read, from this build's own models. */
final class ReleasedInterfaceNames {
  private static final Path SAVED_RUN = Path.of("../reports/src/test/resources/format-1/run");
  private static final ObjectMapper MAPPER = ResultJson.MAPPER;
  private static final String CHOICES = "; choose from |, only ";
  private static final String RUNNING = "urls: ws://127.0.0.1:1/{room}\n";
  private static final String PUBLISHING = RUNNING + "publish: {via: pubsub}\n";

  private final SortedSet<String> names = new TreeSet<>();
  private final JsonNode schema = MAPPER.readTree(ScenarioSchema.text());
  private final Path scratch;

  private ReleasedInterfaceNames(Path scratch) throws IOException {
    this.scratch = scratch;
  }

  /** Returns lines such as {@code command run --rate} and {@code result.json .runs[].seed}. */
  static SortedSet<String> list(Path scratch) throws IOException {
    ReleasedInterfaceNames all = new ReleasedInterfaceNames(scratch);
    all.addCommand("command", Main.commandLine());
    all.addBenchmarks();
    BuiltInScenarios.NAMES.forEach(name -> all.names.add("built-in " + name));
    all.addSettings("scenario ", all.schema);
    all.addTargetSettings();
    all.addJsonKeys();
    all.addCsvColumns();
    return all.names;
  }

  private void addCommand(String path, CommandLine command) {
    names.add(path);
    for (ArgSpec argument : command.getCommandSpec().args()) {
      for (String flag :
          argument instanceof OptionSpec option ? option.names() : new String[] {"ARGUMENT"}) {
        names.add(path + " " + flag);
        Stream.of(argument.auxiliaryTypes())
            .filter(Class::isEnum)
            .flatMap(type -> Stream.of(type.getEnumConstants()))
            .forEach(value -> names.add(path + " " + flag + "=" + EnumNames.of((Enum<?>) value)));
      }
    }
    // The keys include aliases.
    command.getSubcommands().forEach((name, each) -> addCommand(path + " " + name, each));
  }

  private void addBenchmarks() {
    for (BenchmarkListEntry entry : BenchmarkList.defaultList().getAll(null, List.of())) {
      String name = "benchmark " + entry.getUsername().replaceFirst(".*\\.(?=[A-Z])", "");
      names.add(name);
      entry.getParams().orElse(Map.of()).keySet().forEach(key -> names.add(name + " -p " + key));
    }
  }

  private void addSettings(String parent, JsonNode node) {
    JsonNode fault = node.at("/properties/fault/const");
    String path = fault.isMissingNode() ? parent : "fault " + fault.asText();
    // The fault "random" holds other faults, so the schema is recursive.
    if (!fault.isMissingNode() && !names.add(path)) {
      return;
    }
    for (var property : node.path("properties").properties()) {
      names.add(path + "." + property.getKey());
      addSettings(path + "." + property.getKey(), property.getValue());
    }
    node.path("enum").forEach(value -> names.add(path + "=" + value.asText()));
    Stream.of("anyOf", "oneOf", "allOf")
        .forEach(key -> node.path(key).forEach(each -> addSettings(path, each)));
    Stream.of("items", "propertyNames")
        .filter(node::has)
        .forEach(key -> addSettings(path, node.get(key)));
    if (node.has("$ref")) {
      addSettings(path, schema.at(node.get("$ref").asText().substring(1)));
    }
  }

  /** Target files have no schema, but the error for a wrong word lists the right ones. */
  private void addTargetSettings() throws IOException {
    addChoices(".", "UNKNOWN: 1");
    addChoices(".protocol=", RUNNING + "protocol: UNKNOWN");
    addChoices(".publish.", RUNNING + "publish: {UNKNOWN: 1}");
    addChoices(".publish.via=", RUNNING + "publish: {via: UNKNOWN}");
    addChoices(".publish.body=", RUNNING + "publish: {via: pubsub, body: '{port}'}");
    addChoices(".resume.", PUBLISHING + "resume: {UNKNOWN: 1}");
    addChoices(".stop-signal=", "command: [x]\nsubscribe: x\nstop-signal: UNKNOWN");
    addChoices(".subscribe=", "command: [x]\nsubscribe: ws://127.0.0.1/{UNKNOWN}");
  }

  private void addChoices(String path, String yaml) throws IOException {
    Path file =
        Files.writeString(scratch.resolve("target.yaml"), yaml.replace("UNKNOWN", "qqqqqqqq"));
    try {
      TargetFile.open(file, Map.of());
    } catch (IllegalArgumentException refusal) {
      String[] parts = refusal.getMessage().split(CHOICES, 2);
      if (parts.length == 1) {
        throw refusal;
      }
      Stream.of(parts[1].split(", ", -1)).forEach(word -> names.add("target " + path + word));
    }
  }

  /** Fan-out, jobs, gate, capacity and shards results are all a {@link ScenarioResult}. */
  private void addJsonKeys() {
    Map.<String, Class<?>>of(
            "result.json ", ScenarioResult.class,
            "history.json ", History.class,
            "survey.json ", SuiteResult.class,
            "size --json ", MemoryEstimate.class,
            "inspect --json ", outputOf(InspectCommand.class),
            "replay --json ", outputOf(ReplayCommand.class),
            "replay --json .entries[]", outputOf(EntryPrinter.class))
        .forEach((path, type) -> addKeys(path, MAPPER.constructType(type)));
  }

  /** A command prints the one record that it declares. */
  private static Class<?> outputOf(Class<?> command) {
    return Stream.of(command.getDeclaredClasses()).filter(Class::isRecord).findAny().orElseThrow();
  }

  private void addKeys(String path, JavaType type) {
    if (type.isEnumType()) {
      Stream.of(type.getRawClass().getEnumConstants())
          .forEach(value -> names.add(path + "=" + MAPPER.valueToTree(value).asText()));
    } else if (type.isTypeOrSubTypeOf(Iterable.class)) {
      addKeys(path + "[]", type.findTypeParameters(Iterable.class)[0]);
    } else if (type.isMapLikeType()) {
      addKeys(path + " key", type.getKeyType());
      addKeys(path + ".*", type.getContentType());
    } else if (type.getRawClass().getName().startsWith("dev.fanoutbench.")) {
      for (var property : MAPPER.getSerializationConfig().introspect(type).findProperties()) {
        if (property.getAccessor().hasAnnotation(JsonUnwrapped.class)) {
          addKeys(path, property.getPrimaryType());
        } else {
          names.add(path + "." + property.getName());
          addKeys(path + "." + property.getName(), property.getPrimaryType());
        }
      }
    }
  }

  private void addCsvColumns() throws IOException {
    Path copy = scratch.resolve("run");
    try (Stream<Path> files = Files.walk(SAVED_RUN)) {
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(SAVED_RUN.relativize(file)));
      }
    }
    var unused = RenderedReport.render(new ResultFolder(copy));
    String[] columns = Files.readAllLines(copy.resolve("clients.csv")).get(0).split(",", -1);
    Stream.of(columns).forEach(column -> names.add("clients.csv " + column));
  }
}
