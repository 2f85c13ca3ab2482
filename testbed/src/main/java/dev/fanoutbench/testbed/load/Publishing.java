package dev.fanoutbench.testbed.load;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.protocol.Literal;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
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
public record Publishing(
    Via via,
    Optional<Template> to,
    Template body,
    String field,
    Map<String, Template> headers,
    Optional<Literal> ack,
    Optional<Literal> error) {
  /** Through the sockets of built-in nodes. */
  public static final Publishing BUILT_IN =
      new Publishing(
          Via.SOCKET,
          Optional.empty(),
          Template.of("{payload}"),
          Keys.DATA,
          Map.of(),
          Optional.empty(),
          Optional.empty());

  /** PUBLISH, XADD, a WebSocket frame or an HTTP POST. */
  public enum Via {
    PUBSUB,
    STREAM,
    SOCKET,
    HTTP
  }

  public boolean usesRedis() {
    return via == Via.PUBSUB || via == Via.STREAM;
  }

  /** The stream that holds one room's messages and nothing else, if there is one. */
  public Optional<String> streamOf(String room) {
    return to.filter(key -> via == Via.STREAM && key.uses(Words.ROOM)).map(key -> keyOf(room));
  }

  String keyOf(String room) {
    return to.orElseThrow().fill(Map.of(Words.ROOM, room));
  }

  String bodyOf(String room, String payload) {
    if (body.equals(BUILT_IN.body)) {
      return payload;
    }
    return body.fill(
        Map.of(
            Words.ROOM,
            room,
            Words.PAYLOAD,
            payload,
            Words.PAYLOAD_STRING,
            TextNode.valueOf(payload).toString()));
  }
}
