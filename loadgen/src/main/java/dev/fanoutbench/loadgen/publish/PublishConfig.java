package dev.fanoutbench.loadgen.publish;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import java.util.Map;
import java.util.Optional;

/**
 * How messages get into somebody else's server.
 *
 * @param to a channel, a stream's key or a URL; on a socket, by default the URL of the room
 * @param field that of a stream's entry
 * @param headers those of an HTTP request
 * @param ack what a frame contains that acknowledges the oldest open publish on its socket
 * @param error what a frame contains that refuses it
 */
public record PublishConfig(
    PublisherKind via,
    Optional<Template> to,
    Template body,
    String field,
    Map<String, Template> headers,
    Optional<BytePattern> ack,
    Optional<BytePattern> error) {
  /** Through the sockets of built-in nodes. */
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
    return via == PublisherKind.PUBSUB || via == PublisherKind.STREAM;
  }

  /** The stream that holds one room's messages and nothing else, if there is one. */
  public Optional<String> streamOf(String room) {
    return to.filter(key -> via == PublisherKind.STREAM && key.uses(Placeholders.ROOM))
        .map(key -> keyOf(room));
  }

  String keyOf(String room) {
    return to.orElseThrow().fill(Map.of(Placeholders.ROOM, room));
  }

  String bodyOf(String room, String payload) {
    if (body.equals(BUILT_IN.body)) {
      return payload;
    }
    return body.fill(
        Map.of(
            Placeholders.ROOM,
            room,
            Placeholders.PAYLOAD,
            payload,
            Placeholders.PAYLOAD_STRING,
            TextNode.valueOf(payload).toString()));
  }
}
