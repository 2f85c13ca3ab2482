package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Routes, retention, and the settings of reads. */
class SettingsIT extends NodeFixture {
  @ParameterizedTest
  @EnumSource(Driver.class)
  void oneNodeServesEachRoomByTheFirstRouteThatMatches(Driver driver) throws Exception {
    Backplane backplane =
        Backplane.of(redis.url(), Strategy.STREAMS)
            .withDriver(driver)
            .withRoute(Route.parse("typing-*=pubsub"))
            .withRoute(Route.parse("*.jobs=streams-group"));
    FanoutNode node = start(FanoutNode.builder(backplane).nodeId("a"));
    String typing = "typing-" + room + ".jobs";
    String jobs = room + ".jobs";

    for (String name : List.of(room, typing, jobs)) {
      TestClient client = join(node.port(), name);
      client.send(name);
      assertThat(client.next()).isEqualTo(name);
    }

    assertThat(redis.call("EXISTS", RoomKeys.room(typing)).number()).isZero();
    assertThat(redis.groups(jobs)).containsExactly("fanout-node:a");
    assertThat(redis.groups(room)).isEmpty();
    assertThat(redis.texts(room)).containsExactly(room);
  }

  @Test
  void aClientReconnectsWithItsCursorAcrossChangesOfStrategy() throws Exception {
    FanoutNode first = start(NodeCombination.of(Strategy.STREAMS));
    String cursor = join(first).cursor();
    first.close();

    for (Strategy next : List.of(Strategy.HYBRID, Strategy.STREAMS)) {
      redis.add(room, "between");
      TestClient client = resume(start(NodeCombination.of(next)), cursor);
      assertThat(client.next()).isEqualTo("between");
      cursor = client.cursor();
    }

    TestClient client =
        join(start(NodeCombination.of(Strategy.PUBSUB)).port(), room + "?after=" + cursor);
    client.send("on Pub/Sub");
    assertThat(client.next()).isEqualTo("on Pub/Sub");
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "STREAMS_GROUP"})
  void readsUseTheGivenBlockAndGrowToTheGivenCount(Strategy strategy) throws Exception {
    useOwnRedis(Map.of("slowlog-log-slower-than", "0", "slowlog-max-len", "10000"));
    TestClient client =
        join(
            start(
                NodeCombination.of(strategy)
                    .node(redis.url())
                    .count(7)
                    .block(Duration.ofMillis(321))));

    addAtOnce(100);
    assertThat(client.take(100)).isEqualTo(numbered(1, 100));

    List<List<String>> reads =
        redis.call("SLOWLOG", "GET", -1).list().stream()
            .map(logged -> logged.at(3).texts())
            .filter(words -> words.contains("BLOCK"))
            .toList();
    assertThat(reads).map(words -> words.get(words.indexOf("BLOCK") + 1)).containsOnly("321");
    assertThat(
            reads.stream()
                .mapToInt(words -> Integer.parseInt(words.get(words.indexOf("COUNT") + 1)))
                .max())
        .hasValue(7);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void aStreamKeepsAboutTenThousandEntriesByDefault(Strategy strategy) throws Exception {
    addAtOnce(12_000);

    publish(publisher(Backplane.of(redis.url(), strategy)), List.of("last"));

    assertThat(redis.call("XLEN", key).number()).isBetween(10_000L, 10_099L);
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void retentionByLengthKeepsTheNewestEntriesInWholeBlocks(Strategy strategy) throws Exception {
    Backplane backplane =
        Backplane.of(redis.url(), strategy).withRetention(new Retention.ByLength(150));

    publish(publisher(backplane), numbered(1, 1000));

    assertThat(redis.texts(room)).isEqualTo(numbered(801, 1000));
  }

  @ParameterizedTest
  @EnumSource(names = {"STREAMS", "HYBRID"})
  void retentionByAgeDropsOldEntriesAndKeepsAnyNumberOfYoungOnes(Strategy strategy)
      throws Exception {
    long twoHoursAgo = System.currentTimeMillis() - Duration.ofHours(2).toMillis();
    atomically(
        "for i = 1, 300 do redis.call('XADD', KEYS[1], ARGV[1] .. '-' .. i, 'data', 'old') end",
        twoHoursAgo);
    addAtOnce(11_000);
    Retention anHour = new Retention.ByAge(Duration.ofHours(1));

    publish(
        publisher(Backplane.of(redis.url(), strategy).withRetention(anHour)), List.of("m11001"));

    assertThat(redis.texts(room)).isEqualTo(numbered(1, 11_001));
  }
}
