package dev.fanoutbench.chaos.target;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import dev.fanoutbench.loadgen.protocol.CursorPattern;
import dev.fanoutbench.loadgen.protocol.FrameScript;
import dev.fanoutbench.loadgen.protocol.JsonTemplate;
import dev.fanoutbench.loadgen.protocol.MessageReader;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.ProtocolKind;
import dev.fanoutbench.loadgen.protocol.ProtocolSettings;
import dev.fanoutbench.loadgen.protocol.Protocols;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.support.EnumNames;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Gives a protocol the keys of a target file that belong to it. */
final class ProtocolParser implements ProtocolSettings {
  private final MappingFields fields;
  private final TemplateParser templates;
  private final List<String> placeholders;
  private final PublisherKind via;

  /** The placeholders that the client's subscription uses. */
  private final Set<String> used = new HashSet<>();

  ProtocolParser(
      MappingFields fields,
      TemplateParser templates,
      List<String> placeholders,
      PublisherKind via) {
    this.fields = fields;
    this.templates = templates;
    this.placeholders = TemplateParser.concat(placeholders, Placeholders.CURSOR);
    this.via = via;
  }

  /** Returns the protocols' keys that follow a prefix, such as {@code publish.}, without it. */
  static List<String> keysUnder(String prefix) {
    return allKeys()
        .filter(key -> key.startsWith(prefix) && key.indexOf('.', prefix.length()) < 0)
        .map(key -> key.substring(prefix.length()))
        .toList();
  }

  static ProtocolKind kind(MappingFields fields) {
    return fields.find("protocol").map(ProtocolParser::named).orElse(Protocols.DEFAULT);
  }

  /** Reads the file's protocol, and rejects the keys of the others. */
  Protocol read() {
    ProtocolKind kind = kind(fields);
    allKeys()
        .filter(key -> !kind.keys().contains(key) && !key.equals(ProtocolKind.PUBLISH_TO))
        .forEach(this::rejectForeignKey);
    Protocol protocol = kind.read().apply(this);
    if (protocol.acknowledgesPublishes() && has("publish.ack")) {
      throw error(
          "publish.ack", "\"ack\" is part of the protocol " + kind.name() + "; leave it out");
    }
    boolean sendsCursor = used.contains(Placeholders.CURSOR) || has("resume.query");
    if (has("resume.cursor") && !sendsCursor) {
      throw error(
          "resume.cursor",
          "\"cursor\" needs \"query\" or %s, which says how the client sends the cursor back"
              .formatted(
                  kind.equals(Protocols.DEFAULT) ? "\"frame\"" : "a {cursor} in the subscription"));
    }
    if (sendsCursor && !has("resume.cursor")) {
      throw missing("resume.cursor", "'\"id\":\"{cursor}\"'");
    }
    return protocol;
  }

  /** Whether the keys that {@link #read} has read name the client's room. */
  boolean namesRoom() {
    return used.contains(Placeholders.ROOM);
  }

  @Override
  public boolean has(String key) {
    return fields.findNested(key).isPresent();
  }

  @Override
  public boolean flag(String key) {
    return fields.findNested(key).map(node -> ValueTypes.onOff().read(key, node)).orElse(false);
  }

  @Override
  public Optional<Template> text(String key) {
    if (key.startsWith("publish.")) {
      List<String> more =
          TemplateParser.concat(placeholders, Placeholders.PAYLOAD, Placeholders.PAYLOAD_STRING);
      return fields.findNested(key).map(node -> templates.read(node, more));
    }
    return fields.findNested(key).map(node -> use(templates.read(node, placeholders)));
  }

  @Override
  public Map<String, Template> texts(String key) {
    Map<String, Template> texts = new LinkedHashMap<>();
    for (ConfigNode.Entry entry : fields.find(key).map(ConfigNode::entries).orElse(List.of())) {
      texts.put(entry.key().text(), use(templates.read(entry.value(), placeholders)));
    }
    return texts;
  }

  @Override
  public Optional<JsonTemplate> object(String key) {
    return fields.find(key).map(node -> json(new ConfigNode.Mapping(node.place(), node.entries())));
  }

  @Override
  public Optional<JsonTemplate> array(String key) {
    return fields
        .find(key)
        .map(
            node ->
                json(
                    node instanceof ConfigNode.Sequence
                        ? node
                        : new ConfigNode.Sequence(node.place(), List.of(node))));
  }

  @Override
  public MessageReader messages() {
    Optional<ConfigNode> node = fields.find("resume");
    if (node.isEmpty()) {
      return MessageReader.WITHOUT_RESUME;
    }
    MappingFields resume = MappingFields.of(node.get(), List.of("cursor", "query", "frame", "gap"));
    return new MessageReader(
        resume.find("cursor").map(ProtocolParser::cursorPattern),
        resume.find("query", ValueTypes.text("[\\w.-]+", "the name of a parameter, such as after")),
        resume.find("gap").map(TemplateParser::literal).map(BytePattern::new));
  }

  @Override
  public FrameScript script() {
    FrameScript script = new ScriptParser(templates, placeholders).read(fields);
    script.resume().ifPresent(frame -> used.add(Placeholders.CURSOR));
    for (FrameScript.Step step : script.handshake()) {
      if (step instanceof FrameScript.Send send) {
        use(send.frame());
      }
    }
    return script;
  }

  @Override
  public boolean publishesOnSocket() {
    return via == PublisherKind.SOCKET;
  }

  @Override
  public BadInputException error(String key, String cause) {
    String parent = key.replaceFirst("\\..*", "");
    return fields
        .findNested(key)
        .or(() -> fields.find(parent))
        .orElse(fields.mapping())
        .error(cause);
  }

  private static Stream<String> allKeys() {
    return Protocols.ALL.stream().flatMap(kind -> kind.keys().stream()).distinct();
  }

  /** Finds a protocol by its name, with or without its punctuation. */
  private static ProtocolKind named(ConfigNode node) {
    UnaryOperator<String> letters = name -> EnumNames.normalize(name).replaceAll("[-. ]", "");
    return Protocols.ALL.stream()
        .filter(kind -> letters.apply(kind.name()).equals(letters.apply(node.text())))
        .findFirst()
        .orElseThrow(
            () ->
                node.error(
                    SpellingSuggestions.unknown(
                        "protocol",
                        node.text(),
                        Protocols.ALL.stream().map(ProtocolKind::name).toList())));
  }

  private void rejectForeignKey(String key) {
    String owners =
        Protocols.ALL.stream()
            .filter(kind -> kind.keys().contains(key))
            .map(ProtocolKind::name)
            .collect(joining("\" or \"", "goes with \"protocol: ", "\""));
    int dot = key.indexOf('.');
    Optional<ConfigNode> mapping =
        dot < 0 ? Optional.of(fields.mapping()) : fields.find(key.substring(0, dot));
    mapping.ifPresent(node -> new MappingFields(node).reject(owners, key.substring(dot + 1)));
  }

  private static CursorPattern cursorPattern(ConfigNode node) {
    String pattern = TemplateParser.literal(node, Placeholders.CURSOR);
    try {
      return new CursorPattern(pattern);
    } catch (IllegalArgumentException e) {
      throw node.error(String.valueOf(e.getMessage()));
    }
  }

  private JsonTemplate json(ConfigNode node) {
    JsonTemplate json = templates.json(node, placeholders);
    placeholders.stream().filter(json::uses).forEach(used::add);
    return json;
  }

  private Template use(Template template) {
    used.addAll(Template.placeholdersIn(template.text()));
    return template;
  }
}
