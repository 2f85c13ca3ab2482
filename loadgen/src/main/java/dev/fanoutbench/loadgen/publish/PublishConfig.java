package dev.fanoutbench.loadgen.publish;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How messages are published to a target.
 *
 * @param to a channel, a stream's key or a URL; on a socket, by default the URL of the room
 * @param field the field of a stream entry that holds the message
 * @param headers the headers of an HTTP request
 * @param ack the text in a frame that acknowledges the oldest outstanding publish on its socket
 * @param error the text in a frame that rejects that publish
 */
public record PublishConfig(
    PublisherKind kind,
    Optional<Template> to,
    Template body,
    String field,
    Map<String, Template> headers,
    Optional<BytePattern> ack,
    Optional<BytePattern> error) {
  /** Publishes through the WebSockets of built-in nodes. */
  public static final PublishConfig BUILT_IN =
      new PublishConfig(
          PublisherKind.SOCKET,
          Optional.empty(),
          Template.of("{payload}"),
          RoomKeys.DATA,
          Map.of(),
          Optional.empty(),
          Optional.empty());

  public boolean usesRedis() {
    return kind == PublisherKind.PUBSUB || kind == PublisherKind.STREAM;
  }

  /** Whether publishers need tokens. One on a socket connects as a client does. */
  public boolean mayUseToken() {
    return kind == PublisherKind.SOCKET
        || Stream.of(to.stream(), Stream.of(body), headers.values().stream())
            .flatMap(Function.identity())
            .anyMatch(template -> template.uses(Placeholders.TOKEN));
  }

  /** Returns the key of the stream that holds only this room's messages, if there is one. */
  public Optional<String> streamOf(String room) {
    return to.filter(key -> kind == PublisherKind.STREAM && key.uses(Placeholders.ROOM))
        .map(key -> keyOf(room));
  }

  String keyOf(String room) {
    return to.orElseThrow().fill(Map.of(Placeholders.ROOM, room));
  }

  /** Returns the text to publish, given the placeholders of the publisher and its room. */
  String bodyOf(Map<String, String> publisher, String payload) {
    if (body.equals(BUILT_IN.body)) {
      return payload;
    }
    return body.fill(
        publisher,
        Map.of(
            Placeholders.PAYLOAD,
            payload,
            Placeholders.PAYLOAD_STRING,
            TextNode.valueOf(payload).toString()));
  }
}
