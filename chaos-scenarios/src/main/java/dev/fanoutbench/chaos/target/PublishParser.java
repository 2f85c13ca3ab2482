package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.protocol.ProtocolKind;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.support.EnumNames;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Parses the part of a target file that says how messages are published. */
final class PublishParser {
  private static final List<String> KEYS =
      Stream.concat(
              Stream.of("via", "to", "body", "field", "headers", "ack", "error"),
              ProtocolParser.keysUnder("publish.").stream())
          .distinct()
          .toList();
  private static final String RESERVED = "connection|content-length|expect|host|upgrade";

  private PublishParser() {}

  static PublishConfig read(
      MappingFields file,
      ProtocolKind protocol,
      TemplateParser templates,
      List<String> placeholders) {
    if (protocol.equals(FanoutProtocol.KIND) && file.find("publish").isEmpty()) {
      return PublishConfig.BUILT_IN;
    }
    MappingFields fields =
        MappingFields.of(file.require("publish", "{via: pubsub, to: \"ws:room:{room}\"}"), KEYS);
    PublisherKind via =
        ValueTypes.choice(PublisherKind.OF_TARGET_FILE)
            .read("via", fields.require("via", "pubsub, stream, socket or http"));
    Map.of(
            "field",
            PublisherKind.STREAM,
            "headers",
            PublisherKind.HTTP,
            "ack",
            PublisherKind.SOCKET,
            "receipt",
            PublisherKind.SOCKET)
        .forEach(
            (key, owner) -> {
              if (via != owner) {
                fields.reject("goes with \"via: " + EnumNames.of(owner) + "\"", key);
              }
            });
    if (fields.find("ack").isEmpty()) {
      fields.reject("needs \"ack\"", "error");
    }
    // A body for Redis belongs to no client, so it can name only the room.
    List<String> inBody =
        via == PublisherKind.SOCKET || via == PublisherKind.HTTP
            ? ScriptParser.withCaptures(file, templates, placeholders).stream()
                .filter(name -> !TemplateParser.PROCESS_PLACEHOLDERS.contains(name))
                .toList()
            : List.of(Placeholders.ROOM);
    Template body =
        fields
            .find("body")
            .map(node -> body(node, templates, inBody))
            .orElse(PublishConfig.BUILT_IN.body());
    boolean toIsUrl =
        via != PublisherKind.SOCKET || !protocol.keys().contains(ProtocolKind.PUBLISH_TO);
    return new PublishConfig(
        via,
        toIsUrl ? destination(via, fields, templates, placeholders) : Optional.empty(),
        body,
        fields.find("field").map(ConfigNode::text).orElse(RoomKeys.DATA),
        templates.headers(fields.find("headers"), RESERVED, placeholders),
        fields.find("ack").map(TemplateParser::literal).map(BytePattern::new),
        fields.find("error").map(TemplateParser::literal).map(BytePattern::new));
  }

  private static Optional<Template> destination(
      PublisherKind via,
      MappingFields fields,
      TemplateParser templates,
      List<String> placeholders) {
    return switch (via) {
      case REDIS, DUAL -> throw new IllegalArgumentException("only the built-in node has " + via);
      case PUBSUB, STREAM ->
          Optional.of(
              fields
                  .find("to")
                  .map(node -> templates.read(node, List.of(Placeholders.ROOM)))
                  .orElse(Template.of(RoomKeys.room("{room}"))));
      case SOCKET ->
          fields.find("to").map(node -> templates.url(node, List.of("ws"), placeholders));
      case HTTP ->
          Optional.of(
              templates.url(
                  fields.require("to", "http://127.0.0.1:{port}/publish/{room}"),
                  List.of("http"),
                  placeholders));
    };
  }

  private static Template body(
      ConfigNode node, TemplateParser templates, List<String> placeholders) {
    Template typed =
        templates.frame(
            node,
            TemplateParser.concat(placeholders, Placeholders.PAYLOAD, Placeholders.PAYLOAD_STRING));
    if (Template.placeholdersIn(typed.text()).stream()
            .filter(word -> word.startsWith(Placeholders.PAYLOAD))
            .count()
        != 1) {
      throw node.error("body must hold {payload} once");
    }
    // The payload is JSON, so between quotes it has to be escaped.
    return new Template(
        typed.text().replaceFirst("\"\\{payload(_string)?}\"", "{payload_string}"),
        typed.variables());
  }
}
