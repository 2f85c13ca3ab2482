package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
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
class ResumeIT extends NodeFixture {
  @Parameter NodeCombination combination;

  static Stream<NodeCombination> combinations() {
    return NodeCombination.allAndReplicated().filter(NodeCombination::resumes);
  }

  @Test
  void aClientThatHopsBetweenNodesWhileMessagesFlowMissesAndRepeatsNothing() throws Exception {
    List<FanoutNode> nodes = List.of(start(combination), start(combination));
    // One node has the room open throughout, and the other opens it anew for each visit.
    join(nodes.get(0));
    TestClient client = join(nodes.get(1));
    BackgroundPublisher publisher =
        closing(new BackgroundPublisher(publisher(combination.backplane(redis.url())), room));
    List<String> received = new ArrayList<>();

    for (int hop = 0; hop < 20; hop++) {
      received.addAll(client.take(10));
      received.addAll(client.takeArrived());
      client.close();
      publisher.awaitMore(hop * 3);
      client = resume(nodes.get(hop % 2), client.cursor());
    }
    List<String> published = publisher.finish();
    received.addAll(client.takeThrough(BackgroundPublisher.LAST));

    assertThat(received).isEqualTo(published);
  }

  @Test
  void aClientThatDropsBeforeItsFirstMessageResumesFromItsSubscribedFrame() throws Exception {
    FanoutNode first = start(combination);
    String cursor = join(first).cursor();
    first.close();
    redis.add(room, "while away");

    TestClient client = resume(start(combination), cursor);

    assertThat(client.next()).isEqualTo("while away");
  }

  @Test
  void aLongReplaySkipsEntriesWithoutDataAndRunsIntoLiveDelivery() throws Exception {
    String cursor = redis.add(room, "seen");
    FanoutPublisher publisher = publisher(combination.backplane(redis.url()));
    publish(publisher, numbered(1, 1500));
    redis.call("XADD", key, "*", "other", "field");
    publish(publisher, numbered(1501, 3000));

    TestClient client = resume(start(combination), cursor);
    publish(publisher, numbered(3001, 3100));

    assertThat(client.takeThrough("m3100")).isEqualTo(numbered(1, 3100));
  }

  @Test
  void aClientWithoutACursorGetsNothingFromThePast() throws Exception {
    String past = redis.add(room, "past");

    TestClient client = join(start(combination));
    assertThat(client.cursor()).isEqualTo(past);
    client.send("present");

    assertThat(client.next()).isEqualTo("present");
  }
}
