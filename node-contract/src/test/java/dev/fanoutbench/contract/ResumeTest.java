package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Texts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** A client that holds a cursor gets each message once and in order, on whichever node. */
@ParameterizedClass
@MethodSource("combinations")
class ResumeTest extends NodeFixture {
  @Parameter Combination combination;

  static Stream<Combination> combinations() {
    return Combination.all().filter(Combination::resumes);
  }

  @Test
  void aClientThatHopsBetweenNodesWhileMessagesFlowMissesAndRepeatsNothing() throws Exception {
    List<FanoutNode> nodes = List.of(start(combination), start(combination));
    // One node has the room open throughout, and the other opens it anew for each visit.
    join(nodes.get(0));
    Peer peer = join(nodes.get(1));
    Flow flow = closing(new Flow(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>();

    for (int hop = 0; hop < 20; hop++) {
      received.addAll(peer.take(10));
      received.addAll(peer.takeArrived());
      peer.close();
      flow.awaitMore(hop * 3);
      peer = resume(nodes.get(hop % 2), peer.cursor());
    }
    List<String> published = flow.finish();
    received.addAll(peer.takeThrough(Flow.LAST));

    assertThat(received).isEqualTo(published);
  }

  @Test
  void aClientThatDropsBeforeItsFirstMessageResumesFromItsSubscribedFrame() throws Exception {
    FanoutNode first = start(combination);
    String cursor = join(first).cursor();
    first.close();
    redis.add(room, "while away");

    Peer peer = resume(start(combination), cursor);

    assertThat(peer.next()).isEqualTo("while away");
  }

  @Test
  void aLongReplaySkipsEntriesWithoutDataAndRunsIntoLiveDelivery() throws Exception {
    String cursor = redis.add(room, "seen");
    FanoutPublisher publisher = publisher(combination.backplane(redis.url()));
    publish(publisher, numbered(1, 1500));
    redis.call("XADD", key, "*", "other", "field");
    publish(publisher, numbered(1501, 3000));

    Peer peer = resume(start(combination), cursor);
    publish(publisher, numbered(3001, 3100));

    assertThat(peer.takeThrough("m3100")).isEqualTo(numbered(1, 3100));
  }

  @Test
  void aClientWithoutACursorGetsNothingFromThePast() throws Exception {
    String past = redis.add(room, "past");

    Peer peer = join(start(combination));
    assertThat(peer.cursor()).isEqualTo(past);
    peer.send("present");

    assertThat(peer.next()).isEqualTo("present");
  }
}
