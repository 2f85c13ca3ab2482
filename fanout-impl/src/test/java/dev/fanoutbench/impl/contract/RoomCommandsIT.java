package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.impl.api.Authorizer;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Permissions;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Many rooms on one socket. The rooms' names are the test's own, followed by a letter. */
class RoomCommandsIT extends NodeFixture {
  private String join(String letter) {
    return "{'type':'join','room':'" + room + letter + "'}";
  }

  private String resume(String letter, String cursor) {
    return join(letter).replace("}", ",'after':'" + cursor + "'}");
  }

  private String leave(String letter) {
    return join(letter).replace("join", "leave");
  }

  private String publish(String letter, String text) {
    return "{'type':'publish','room':'" + room + letter + "','data':'" + text + "'}";
  }

  private List<String> take(TestClient client, int count) throws Exception {
    List<String> frames = new ArrayList<>();
    while (frames.size() < count) {
      frames.add(client.nextInRoom(room));
    }
    return frames;
  }

  private static List<String> textsOf(String letter, List<String> frames) {
    return frames.stream()
        .filter(frame -> frame.startsWith(letter + " "))
        .map(frame -> frame.substring(2))
        .toList();
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.ALL_AND_REPLICATED)
  void eachRoomKeepsItsOrderAndNothingFollowsLeft(NodeCombination combination) throws Exception {
    FanoutNode node = start(combination);
    TestClient single = join(node.port(), room + "a");
    TestClient client = connect(node.port(), "/rooms?join=" + room + "a," + room + "b");
    client.command(join("c"));
    for (String text : numbered(1, 200)) {
      List.of("a", "b", "c").forEach(letter -> client.command(publish(letter, text)));
    }
    List<String> frames = take(client, 603);
    for (String letter : List.of("a", "b", "c")) {
      assertThat(textsOf(letter, frames))
          .startsWith("<subscribed>")
          .endsWith(numbered(1, 200).toArray(String[]::new));
    }
    client.command(leave("a"));
    assertThat(take(client, 1)).containsExactly("a <left>");
    client.command(publish("a", "unseen"));
    assertThat(single.takeThrough("unseen")).hasSize(201);
    client.command(publish("b", "last"));
    assertThat(take(client, 1)).containsExactly("b last");
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.RESUMING_AND_REPLICATED)
  void eachRoomResumesFromItsOwnCursor(NodeCombination combination) throws Exception {
    String inA = redis.add(room + "a", "a1");
    redis.add(room + "a", "a2");
    String trimmed = redis.add(room + "b", "b1");
    redis.add(room + "b", "b2");
    redis.call("XTRIM", key + "b", "MAXLEN", 1);
    TestClient client = connect(start(combination).port(), "/rooms");
    client.command(resume("a", inA));
    client.command(resume("b", trimmed));
    List<String> frames = take(client, 5);
    assertThat(textsOf("a", frames)).containsExactly("<subscribed>", "a2");
    assertThat(textsOf("b", frames)).containsExactly("<subscribed>", "<gap trimmed>", "b2");
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.RESUMING_AND_REPLICATED)
  void longReplaysTakeTurnsAndLeaveRoomForLiveMessages(NodeCombination combination)
      throws Exception {
    List<String> letters = List.of("a", "b", "c", "d", "e");
    Map<String, String> cursors = new HashMap<>();
    for (String letter : letters) {
      cursors.put(letter, redis.add(room + letter, "m0"));
      addPadded(room + letter, 1, 100, 30_000);
    }
    TestClient client = connect(start(combination).port(), "/rooms?join=" + room + "z");
    assertThat(take(client, 1)).containsExactly("z <subscribed>");
    client.command(publish("z", "live"));
    letters.forEach(letter -> client.command(resume(letter, cursors.get(letter))));
    List<String> frames = take(client, 1 + 5 * 101);
    for (String letter : letters) {
      assertThat(textsOf(letter, frames).subList(1, 101)).isEqualTo(numbered(1, 100));
      // Without turns, the first rooms would be complete before the last ones had begun.
      assertThat(frames.indexOf(letter + " m100"))
          .isGreaterThan(frames.indexOf("e m1"))
          .isGreaterThan(frames.indexOf("z live"));
    }
  }

  @ParameterizedTest
  @EnumSource(Sockets.class)
  void aBadCommandGetsAnErrorAndTheConnectionStays(Sockets sockets) throws Exception {
    FanoutNode node =
        start(
            NodeCombination.of(Strategy.PUBSUB)
                .on(sockets)
                .node(redis.url())
                .maxRoomsPerClient(2)
                .maxRooms(1));
    TestClient client = connect(node.port(), "/rooms?acks=1&join=" + room + "a");
    take(client, 1);
    Map<String, String> errors = new LinkedHashMap<>();
    errors.put("hello", " 1008 a command is one JSON object");
    errors.put("{'type':'subscribe'}", " 1008 type must be join, leave or publish");
    errors.put(join("a b"), "join 1008 a room name is 1 to 128 letters, digits and . _ : -");
    errors.put(join("a"), "join 1008 already in this room");
    errors.put(join("b"), "join 1013 the node is full: at most 1 rooms");
    errors.put(leave("b"), "leave 1008 not in this room");
    errors.put(publish("a", "").replace("''", "{}"), "publish 1008 data must be a string");
    for (var error : errors.entrySet()) {
      client.command(error.getKey());
      JsonNode frame = client.nextJson();
      assertThat(
              frame.path("command").asText()
                  + " "
                  + frame.get("code")
                  + " "
                  + frame.get("reason").asText())
          .isEqualTo(error.getValue());
    }
    // Answers keep the order of the commands, and `left` is the last frame of its room.
    List.of(publish("x", "1"), "bad", publish("y", "2"), leave("a")).forEach(client::command);
    assertThat(take(client, 4))
        .containsExactly("x <ack>", " <error failed>", "y <ack>", "a <left>");
  }

  @Test
  void aClientMayBeInALimitedNumberOfRooms() throws Exception {
    FanoutNode node =
        start(NodeCombination.of(Strategy.PUBSUB).node(redis.url()).maxRoomsPerClient(1));
    TestClient client = connect(node.port(), "/rooms?join=" + room + "a," + room + "b");
    assertThat(take(client, 2)).containsExactlyInAnyOrder("a <subscribed>", "b <error failed>");
    client.command(leave("a"));
    client.command(join("b"));
    assertThat(take(client, 2)).containsExactly("a <left>", "b <subscribed>");
  }

  @Test
  void anAuthorizerDecidesEachJoinAndPublishOnBothPaths() throws Exception {
    Authorizer readersOfA =
        request ->
            switch (request.parameter("user").orElse(request.headers("upgrade").get(0))) {
              case "reader" ->
                  (action, name) -> action == Permissions.Action.JOIN && name.endsWith("a");
              case "broken" ->
                  (action, name) -> {
                    throw new IllegalStateException("no database");
                  };
              case "websocket" -> Permissions.NONE;
              default -> throw new IllegalArgumentException("no such user");
            };
    int port =
        start(NodeCombination.of(Strategy.STREAMS).node(redis.url()).authorizer(readersOfA)).port();
    TestClient client = connect(port, "/rooms?user=reader&join=" + room + "a," + room + "b");
    client.command(publish("c", "x"));
    assertThat(take(client, 3))
        .containsExactlyInAnyOrder("a <subscribed>", "b <error failed>", "c <error failed>");
    TestClient single = join(port, room + "a?user=reader");
    single.send("x");
    assertThat(single.next()).isEqualTo("<error failed>");
    assertThat(redis.texts(room + "a")).isEmpty();
    assertThat(redis.call("EXISTS", key + "b", key + "c").number()).isZero();

    assertThat(connect(port, "/rooms/" + room + "a").awaitCloseCode()).isEqualTo(1008);
    assertThat(connect(port, "/rooms/" + room + "a?user=broken").awaitCloseCode()).isEqualTo(1013);
    assertThat(connect(port, "/rooms?user=unknown").awaitCloseCode()).isEqualTo(1013);
  }

  @Test
  void aStoppingNodeClosesTheSocketWith1012() throws Exception {
    FanoutNode node = start(NodeCombination.of(Strategy.STREAMS));
    TestClient client = connect(node.port(), "/rooms?join=" + room + "a");
    take(client, 1);
    node.close();
    assertThat(client.awaitCloseCode()).isEqualTo(1012);
  }
}
