package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.testbed.load.Publishing;
import dev.fanoutbench.testbed.load.Publishing.Via;
import dev.fanoutbench.testbed.protocol.Literal;
import dev.fanoutbench.testbed.protocol.SocketIoProtocol;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The part of a target file that says how messages get in. */
final class PublishPart {
  private static final List<String> KEYS =
      List.of("via", "to", "body", "field", "headers", "ack", "error");
  private static final List<String> BODY_WORDS =
      List.of(Words.ROOM, Words.PAYLOAD, Words.PAYLOAD_STRING);
  private static final String RESERVED = "connection|content-length|expect|host|upgrade";

  private PublishPart() {}

  static Publishing read(Fields file, Templates templates, List<String> words) {
    WirePart.Kind protocol = WirePart.kind(file);
    if (protocol == WirePart.Kind.FANOUT_BENCH && file.find("publish").isEmpty()) {
      return Publishing.BUILT_IN;
    }
    Fields fields =
        Fields.of(file.require("publish", "{via: pubsub, to: \"ws:room:{room}\"}"), KEYS);
    Via via =
        Forms.choice(Via.class)
            .read("via", fields.require("via", "pubsub, stream, socket or http"));
    Map.of("field", Via.STREAM, "headers", Via.HTTP, "ack", Via.SOCKET)
        .forEach(
            (key, owner) -> {
              if (via != owner) {
                fields.refuse("goes with \"via: " + Names.of(owner) + "\"", key);
              }
            });
    if (fields.find("ack").isEmpty()) {
      fields.refuse("needs \"ack\"", "error");
    }
    if (protocol == WirePart.Kind.FANOUT_BENCH) {
      fields.refuse("is part of the protocol fanout-bench; leave it out", "ack");
    }
    Template body =
        fields.find("body").map(item -> body(item, templates)).orElse(Publishing.BUILT_IN.body());
    if (via == Via.SOCKET
        && protocol == WirePart.Kind.SOCKET_IO
        && !body.text().startsWith(SocketIoProtocol.EVENT_START)) {
      throw fields
          .find("body")
          .orElse(fields.mapping())
          .error("Socket.IO takes an event, as in body: '42[\"publish\",{payload}]'");
    }
    return new Publishing(
        via,
        destination(via, fields, templates, words),
        body,
        fields.find("field").map(Item::text).orElse(Keys.DATA),
        templates.headers(fields.find("headers"), RESERVED, words),
        fields.find("ack").map(Templates::literal).map(Literal::new),
        fields.find("error").map(Templates::literal).map(Literal::new));
  }

  private static Optional<Template> destination(
      Via via, Fields fields, Templates templates, List<String> words) {
    return switch (via) {
      case PUBSUB, STREAM ->
          Optional.of(
              fields
                  .find("to")
                  .map(item -> templates.read(item, List.of(Words.ROOM)))
                  .orElse(Template.of(Keys.room("{room}"))));
      case SOCKET -> fields.find("to").map(item -> templates.url(item, "ws", words));
      case HTTP ->
          Optional.of(
              templates.url(
                  fields.require("to", "http://127.0.0.1:{port}/publish/{room}"), "http", words));
    };
  }

  private static Template body(Item item, Templates templates) {
    Template typed = templates.frame(item, BODY_WORDS);
    if (Template.placeholdersIn(typed.text()).stream()
            .filter(word -> word.startsWith(Words.PAYLOAD))
            .count()
        != 1) {
      throw item.error("body must hold {payload} once");
    }
    // The payload is JSON, so between quotes it has to be escaped.
    return new Template(
        typed.text().replaceFirst("\"\\{payload(_string)?}\"", "{payload_string}"),
        typed.variables());
  }
}
