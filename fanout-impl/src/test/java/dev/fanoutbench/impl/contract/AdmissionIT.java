package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A node admits a bounded number of clients, rooms and connections. */
@ParameterizedClass
@EnumSource(Sockets.class)
class AdmissionIT extends NodeFixture {
  @Parameter Sockets sockets;

  @Test
  void aClientPastMaxClientsIsClosedWith1013UntilAnotherLeaves() throws Exception {
    FanoutNode node = start(node().maxClients(2));
    TestClient staying = join(node);
    TestClient leaving = join(node);

    assertRefused(node, room + "-other", "the node is full: at most 2 clients");
    staying.send("still here");
    assertThat(leaving.next()).isEqualTo("still here");

    leaving.close();
    AdminClient.awaitMetric(node, "fanout_connections", 1);
    join(node);
  }

  @Test
  void aRoomPastMaxRoomsIsClosedWith1013WhileOpenRoomsAdmitClients() throws Exception {
    FanoutNode node = start(node().maxRooms(1).maxClients(2));
    TestClient first = join(node);

    assertRefused(node, room + "-other", "the node is full: at most 1 rooms");
    TestClient second = join(node);

    first.close();
    second.close();
    AdminClient.awaitMetric(node, "fanout_rooms", 0);
    join(node.port(), room + "-other");
  }

  private FanoutNode.Builder node() {
    return NodeCombination.of(Strategy.STREAMS).on(sockets).node(redis.url()).adminPort(0);
  }

  private void assertRefused(FanoutNode node, String name, String reason) throws Exception {
    TestClient refused = connect(node.port(), "/rooms/" + name);

    assertThat(refused.awaitCloseCode()).isEqualTo(1013);
    assertThat(refused.closeReason()).isEqualTo(reason);
    assertThat(redis.call("EXISTS", RoomKeys.room(name)).number()).isZero();
    assertThat(AdminClient.metric(node, "fanout_refused_clients_total")).isEqualTo(1);
  }
}
