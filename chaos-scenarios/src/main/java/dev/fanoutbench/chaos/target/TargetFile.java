package dev.fanoutbench.chaos.target;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.FormatVersion;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.ProtocolKind;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.target.RedisUse;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a target file, and rejects an unusable one before anything starts. */
public final class TargetFile {
  /** The top-level keys of a target file. */
  public static final List<String> KEYS =
      Stream.concat(
              Stream.of(
                  FormatVersion.KEY,
                  "name",
                  "command",
                  "env",
                  "files",
                  "stop-signal",
                  "subscribe",
                  "urls",
                  "kill",
                  "stop",
                  "start",
                  "ready",
                  "ready-timeout",
                  "stop-timeout",
                  "quiet",
                  "redis",
                  "protocol",
                  "headers",
                  "subprotocol",
                  "token",
                  "compression",
                  "client",
                  "ca",
                  "publish"),
              ProtocolParser.keysUnder("").stream())
          .toList();

  private static final ValueType<String> NAME =
      ValueTypes.text(".{1,60}", "one line of up to 60 characters");
  private static final ValueType<Duration> WAIT =
      ValueTypes.duration(Duration.ofMillis(100), Duration.ofHours(1));
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration DEFAULT_QUIET = Duration.ofSeconds(2);

  private TargetFile() {}

  /** Reads a target file. {@code environment} holds the values of the file's variables. */
  public static TargetSpec open(Path path, Map<String, String> environment) throws IOException {
    return read(path, YamlFile.open(path, "target"), environment);
  }

  /** Reads the target from {@code root}, the parsed content of the file at {@code path}. */
  public static TargetSpec read(Path path, ConfigNode root, Map<String, String> environment)
      throws IOException {
    return read(path, root, name -> environment.getOrDefault(name, ""));
  }

  static TargetSpec read(Path path, ConfigNode root, UnaryOperator<String> environment)
      throws IOException {
    FormatVersion.check(root);
    MappingFields fields = MappingFields.of(root, KEYS);
    Path folder = requireNonNull(path.toAbsolutePath().getParent());
    TemplateParser templates = new TemplateParser(environment);
    ProtocolKind protocol = ProtocolParser.kind(fields);
    List<String> schemes = fields.find("client").isPresent() ? List.of() : protocol.schemes();
    TargetNodes nodes = NodesParser.read(fields, folder, templates, schemes);
    boolean started = nodes instanceof TargetNodes.Started;
    List<String> placeholders =
        started ? TemplateParser.PROCESS_PLACEHOLDERS : TemplateParser.ENDPOINT_PLACEHOLDERS;
    List<String> clientPlaceholders = ClientParser.placeholders(fields, placeholders);
    Optional<Template> ready =
        fields
            .find("ready")
            .filter(node -> !TemplateParser.text(node).strip().equalsIgnoreCase("port"))
            .map(node -> templates.url(node, List.of("http"), placeholders));
    PublishConfig publishing = PublishParser.read(fields, protocol, templates, clientPlaceholders);
    RedisUse redis = RedisUseParser.read(fields, nodes, publishing);
    ClientConfig clients =
        ClientParser.read(fields, folder, templates, clientPlaceholders, publishing.kind());
    return new TargetSpec(
        fields.find("name", NAME).orElse(YamlFile.stem(path.toString())),
        path.toAbsolutePath(),
        nodes,
        ready,
        fields
            .find("ready-timeout", WAIT)
            .orElse(started ? DEFAULT_TIMEOUT : Duration.ofMinutes(1)),
        fields.find("stop-timeout", WAIT).orElse(started ? DEFAULT_TIMEOUT : Duration.ofMinutes(2)),
        fields.find("quiet", WAIT).orElse(DEFAULT_QUIET),
        redis,
        clients,
        publishing,
        // A frame may mean the text itself, as a GraphQL query for a field of that name does.
        templates.usesToken() && clients.tokens().isEmpty()
            ? List.of(TemplateParser.TOKEN_NEEDS_KEY + "; without it, it is sent as it is written")
            : List.of());
  }
}
