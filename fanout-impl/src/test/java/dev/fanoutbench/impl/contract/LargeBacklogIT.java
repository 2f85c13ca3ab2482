package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A node with a 256 MB heap delivers backlogs larger than its heap, at any entry size. */
@Execution(ExecutionMode.SAME_THREAD) // Each test keeps a core busy.
@Tag("long")
class LargeBacklogIT extends NodeFixture {
  private static final int HEAP_MEGABYTES = 256;
  private static final int SMALL_TEXTS = 3000;
  private static final int LARGE_TEXTS = 350;
  private static final int ALL_TEXTS = SMALL_TEXTS + LARGE_TEXTS;

  @ParameterizedTest
  @MethodSource(NodeCombination.WITH_STREAM)
  void largeEntriesAfterSmallOnesArriveInOrderAfterAPause(NodeCombination combination)
      throws Exception {
    NodeProcess node = startNode(combination);
    SummarizingClient client = closing(new SummarizingClient(joinRaw(node.port(), room)));
    TestClient other = join(node.port(), room + ".other");
    addAtOnce(SMALL_TEXTS);
    assertThat(client.take(SMALL_TEXTS)).isEqualTo(numbered(1, SMALL_TEXTS));

    node.child().signal("STOP");
    // A blocked read would return one large entry, and the node would shrink its reads early.
    eventually().until(() -> redis.server().info("blocked_clients").equals("0"));
    addPadded(room, SMALL_TEXTS + 1, ALL_TEXTS, 900 << 10);
    redis.add(room + ".other", "not held up");
    long redisBytes = redisMemory("used_memory");
    node.child().signal("CONT");

    assertThat(other.next()).isEqualTo("not held up");
    assertThat(client.take(LARGE_TEXTS)).isEqualTo(numbered(SMALL_TEXTS + 1, ALL_TEXTS));
    assertThat(redisMemory("used_memory_peak") - redisBytes).isLessThan(80 << 20);
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.RESUMING)
  void aClientResumesOverLargeEntriesAfterSmallOnes(NodeCombination combination) throws Exception {
    NodeProcess node = startNode(combination);
    String cursor = redis.add(room, "seen");
    addAtOnce(SMALL_TEXTS);
    addPadded(room, SMALL_TEXTS + 1, ALL_TEXTS, 900 << 10);

    RawClient client = joinRaw(node.port(), room + "?after=" + cursor);

    assertThat(client.takeThrough("m" + ALL_TEXTS)).isEqualTo(numbered(1, ALL_TEXTS));
  }

  @ParameterizedTest
  @MethodSource(NodeCombination.WITH_STREAM)
  void manyRoomsEachGetAFewLargeEntriesAfterAPause(NodeCombination combination) throws Exception {
    NodeProcess node = startNode(combination);
    List<SummarizingClient> clients = new ArrayList<>();
    for (int i = 0; i < 150; i++) {
      clients.add(closing(new SummarizingClient(joinRaw(node.port(), room + "." + i))));
    }

    node.child().signal("STOP");
    for (int i = 0; i < clients.size(); i++) {
      addPadded(room + "." + i, 1, 3, 1 << 20);
    }
    node.child().signal("CONT");

    for (SummarizingClient client : clients) {
      assertThat(client.take(3)).isEqualTo(numbered(1, 3));
    }
  }

  private NodeProcess startNode(NodeCombination combination) throws Exception {
    useOwnRedis(Map.of("maxmemory", "1gb"));
    List<String> flags = new ArrayList<>(combination.flags());
    flags.addAll(List.of("--ping", "1h"));
    return closing(NodeProcess.start(NodeProcess.program(HEAP_MEGABYTES), redis.url(), flags));
  }

  private long redisMemory(String field) {
    return Long.parseLong(redis.server().info(field));
  }
}
