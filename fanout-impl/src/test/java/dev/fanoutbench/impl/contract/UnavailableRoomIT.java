package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Strategy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Whatever keeps a room from being served shows in the health check, a metric and the log. */
class UnavailableRoomIT extends DeploymentFixture {
  private static final String LOGGED = "Redis does not serve the room";

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "STREAMS_GROUP", "HYBRID"})
  void aKeyOfAnotherType(Strategy strategy) throws Exception {
    FanoutNode node = start(NodeCombination.of(strategy).node(redis.url()).adminPort(0));
    TestClient client = join(node);
    TestClient neighbour = join(node.port(), room + ".other");

    redis.call("SET", key, "text");

    HealthResponse.awaitUnavailable(node, room, "WRONGTYPE");
    assertThat(awaitRecovery(neighbour)).isEmpty();
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 1);
    redis.call("DEL", key);
    HealthResponse.awaitOk(node);
    assertThat(awaitRecovery(client)).containsExactly("<gap reset>");
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.EACH_STRATEGY)
  void aKeyOrChannelThatTheAclForbids(NodeCombination combination) throws Exception {
    FanoutNode node = start(combination.node(urlOfNewUser("resetchannels", "+@all")).adminPort(0));

    TestClient client = connect(node.port(), "/rooms/" + room);

    HealthResponse.awaitUnavailable(node, room, "NOPERM");
    changeUser("~*", "&*");
    HealthResponse.awaitOk(node);
    assertThat(client.next()).isEqualTo("<subscribed>");
  }

  @Test
  void manyRoomsWhoseBacklogsCannotBeReadForLackOfAConnection() throws Exception {
    useOwnRedis();
    String url = urlOfNewUser("~*", "+@all");
    FanoutNode node = start(NodeCombination.of(Strategy.STREAMS).node(url).adminPort(0));
    List<TestClient> clients = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      clients.add(join(node.port(), room + "." + i));
    }
    // Let the reader go idle, so that it reads the backlog in pages.
    long reads = redis.calls("xread");
    eventually().until(() -> redis.calls("xread") >= reads + 3);
    // No new connection can log in, and only the blocked reader keeps its old one.
    changeUser("off");
    eventually().until(() -> connectionsOfUser().anyMatch(line -> line.contains(" flags=b ")));
    connectionsOfUser()
        .filter(line -> !line.contains(" flags=b "))
        .forEach(line -> redis.call("CLIENT", "KILL", "ID", line.split("[= ]", 3)[1]));

    redis.call(
        "EVAL",
        "for i = 0, 29 do for j = 1, 100 do redis.call('XADD', KEYS[1] .. '.' .. i, '*', 'data', 'm' .. j) end end",
        1,
        key);

    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 30);
    changeUser("on");
    for (TestClient client : clients) {
      assertThat(client.take(100)).isEqualTo(TestTexts.numbered(1, 100));
    }
  }

  @Test
  @Tag("long")
  void aReadThatFailsForOneRoomAfterItsPreparationSucceeds() throws Exception {
    String url = urlOfNewUser("~*", "+@all", "-xread", "(~*.other +xread)");
    FanoutNode node = start(NodeCombination.of(Strategy.STREAMS).node(url).adminPort(0));
    TestClient neighbour = join(node.port(), room + ".other");

    TestClient client = join(node);
    redis.add(room, "kept");

    HealthResponse.awaitUnavailable(node, room, "NOPERM");
    for (String text : numbered(1, 200)) {
      neighbour.send(text);
      assertThat(neighbour.next()).isEqualTo(text);
      assertThat(HealthResponse.of(node)).startsWith("503 ").doesNotContain(".other");
    }
    changeUser("+xread");
    HealthResponse.awaitOk(node);
    assertThat(client.next()).isEqualTo("kept");
  }

  @ParameterizedTest
  @EnumSource(names = {"PUBSUB_SHARDED", "STREAMS", "STREAMS_GROUP", "HYBRID"})
  void aSlotThatNobodyServes(Strategy strategy) throws Exception {
    useOneMemberCluster(Map.of("cluster-require-full-coverage", "no"));
    FanoutNode node = start(NodeCombination.of(strategy).node(redis.url()).adminPort(0));
    TestClient client = join(node);
    long slot = redis.call("CLUSTER", "KEYSLOT", key).number();

    redis.call("CLUSTER", "DELSLOTS", slot);

    HealthResponse.awaitUnavailable(node, room, "CLUSTERDOWN");
    redis.call("CLUSTER", "ADDSLOTS", slot);
    HealthResponse.awaitOk(node);
    assertThat(awaitRecovery(client)).isEmpty();
  }

  @Test
  void aReplayThatGetsNoConnectionWhileLiveDeliveryGoesOn() throws Exception {
    useOwnRedis();
    FanoutNode node =
        start(NodeCombination.of(Strategy.STREAMS).node(urlOfNewUser("~*", "+@all")).adminPort(0));
    redis.add(room, "first");
    String cursor = redis.add(room, "seen");
    redis.add(room, "missed");
    TestClient present = join(node);
    assertThat(awaitRecovery(present)).isEmpty();

    // Present connections stay, and new ones cannot log in.
    changeUser("off");
    TestClient returning = resume(node, cursor);

    HealthResponse.awaitUnavailable(node, room, "WRONGPASS");
    present.send("live");
    assertThat(present.next()).isEqualTo("live");
    changeUser("on");
    assertThat(returning.next()).isEqualTo("missed");
    HealthResponse.awaitOk(node);
  }

  @Test
  @Tag("long")
  void anOutageIsOneLineWhateverTheStrategiesOfTheRooms() throws Exception {
    useOwnRedis();
    var flags = List.of("--strategy", "streams", "--route", "a=pubsub", "--route", "b=hybrid");
    NodeProcess node = closing(NodeProcess.start(redis.url(), flags));
    for (String name : List.of("a", "b", "c")) {
      join(node.port(), name);
    }

    redis.server().kill();
    eventually().until(() -> node.metric("fanout_rooms_unavailable") == 3);
    redis.server().restart();
    eventually().until(() -> node.metric("fanout_rooms_unavailable") == 0);

    assertThat(node.output().lines().filter(line -> line.contains(LOGGED))).hasSize(1);
  }

  @Test
  void eachCauseIsLoggedOnceHoweverManyRoomsAndClientsMeetIt() throws Exception {
    String url = urlOfNewUser("~*", "+@all", "-xread");
    NodeProcess node =
        closing(NodeProcess.start(url, NodeCombination.of(Strategy.STREAMS).flags()));
    List<TestClient> clients = new ArrayList<>();

    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 3; i++) {
        redis.call("SET", key + ".text" + i, "text");
        clients.add(connect(node.port(), "/rooms/" + room + ".text" + i));
        clients.add(connect(node.port(), "/rooms/" + room + ".stream" + i));
      }
      eventually().until(() -> node.metric("fanout_rooms_unavailable") == 6);
      clients.forEach(TestClient::close);
      eventually().until(() -> node.metric("fanout_rooms_unavailable") == 0);
    }

    assertThat(node.output().lines().filter(line -> line.contains(LOGGED)))
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains(room + ".text", "WRONGTYPE"),
            line -> assertThat(line).contains(room + ".stream", "NOPERM"));
  }

  private Stream<String> connectionsOfUser() {
    return redis
        .call("CLIENT", "LIST")
        .text()
        .lines()
        .filter(line -> line.contains(" user=" + room));
  }
}
