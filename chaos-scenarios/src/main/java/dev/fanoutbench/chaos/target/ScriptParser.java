package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueType;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.FramePattern;
import dev.fanoutbench.loadgen.protocol.FrameScript;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Parses the frames that a target file tells a {@code plain} client to exchange. */
final class ScriptParser {
  private static final int MAX_STEPS = 50;
  private static final ValueType<Duration> INTERVAL =
      ValueTypes.duration(Duration.ofMillis(10), Duration.ofHours(1));

  private final TemplateParser templates;

  /** The placeholders that have a value at the point of the script that is being read. */
  private final List<String> known;

  /** The frames that the handshake has sent up to that point. */
  private final List<ConfigNode> sent = new ArrayList<>();

  ScriptParser(TemplateParser templates, List<String> placeholders) {
    this.templates = templates;
    this.known = new ArrayList<>(placeholders);
  }

  /** Returns these placeholders and those that a file's handshake captures. */
  static List<String> withCaptures(
      MappingFields fields, TemplateParser templates, List<String> placeholders) {
    ScriptParser parser =
        new ScriptParser(templates, TemplateParser.concat(placeholders, Placeholders.CURSOR));
    items(fields, "handshake").forEach(parser::step);
    return parser.known.stream().filter(name -> !name.equals(Placeholders.CURSOR)).toList();
  }

  FrameScript read(MappingFields fields) {
    List<FrameScript.Step> handshake = items(fields, "handshake").stream().map(this::step).toList();
    return new FrameScript(
        handshake,
        fields.findNested("resume.frame").map(this::resume),
        fields.find("heartbeat").map(this::heartbeat),
        items(fields, "replies").stream().map(this::reply).toList(),
        fields.find("leave").map(node -> templates.frame(node, known)));
  }

  private static List<ConfigNode> items(MappingFields fields, String key) {
    List<ConfigNode> items = fields.find(key).map(ConfigNode::nodes).orElse(List.of());
    if (items.size() > MAX_STEPS) {
      throw items.get(MAX_STEPS).error(key + " takes up to " + MAX_STEPS + " entries");
    }
    return items;
  }

  private FrameScript.Step step(ConfigNode node) {
    MappingFields step = MappingFields.of(node, List.of("send", "expect"));
    if (node.entries().size() != 1) {
      throw node.error(
          "a step is either \"send\" or \"expect\"; start each with a dash of its own");
    }
    Optional<ConfigNode> send = step.find("send");
    if (send.isPresent()) {
      sent.add(send.get());
      return new FrameScript.Send(templates.frame(send.get(), known));
    }
    FramePattern expected = templates.pattern(step.require("expect", "welcome"), known);
    for (ConfigNode earlier : sent) {
      for (String name : Template.placeholdersIn(TemplateParser.text(earlier))) {
        if (expected.captures().contains(name)) {
          throw earlier.error("{" + name + "} has no value yet; a later step captures it");
        }
      }
    }
    known.addAll(expected.captures());
    return new FrameScript.Expect(expected);
  }

  private Template resume(ConfigNode node) {
    Template frame = templates.frame(node, known);
    if (!frame.uses(Placeholders.CURSOR)) {
      throw node.error("\"frame\" must hold {cursor}");
    }
    return frame;
  }

  private FrameScript.Heartbeat heartbeat(ConfigNode node) {
    MappingFields heartbeat = MappingFields.of(node, List.of("every", "send"));
    return new FrameScript.Heartbeat(
        INTERVAL.read("every", heartbeat.require("every", "10s")),
        templates.frame(heartbeat.require("send", "ping"), known));
  }

  private FrameScript.Reply reply(ConfigNode node) {
    MappingFields reply = MappingFields.of(node, List.of("when", "send", "reconnect"));
    FramePattern when = templates.pattern(reply.require("when", "ping"), known);
    List<String> placeholders =
        TemplateParser.concat(known, when.captures().toArray(String[]::new));
    boolean reconnects = reply.find("reconnect", ValueTypes.onOff()).orElse(false);
    Optional<ConfigNode> answer =
        reconnects ? reply.find("send") : Optional.of(reply.require("send", "pong"));
    return new FrameScript.Reply(
        when, answer.map(frame -> templates.frame(frame, placeholders)), reconnects);
  }
}
