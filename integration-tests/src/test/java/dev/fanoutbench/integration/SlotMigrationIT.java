package dev.fanoutbench.integration;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.contract.DeploymentFixture;
import dev.fanoutbench.impl.contract.NodeCombination;
import dev.fanoutbench.impl.contract.TestClient;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Worker;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Scripts with several keys, which Redis refuses with TRYAGAIN while their slot migrates. */
class SlotMigrationIT extends DeploymentFixture {
  private ClusterDeployment cluster;

  @BeforeEach
  void startCluster() throws Exception {
    cluster =
        closing(
            ClusterDeployment.start(
                TestRedis.spec(Map.of("cluster-node-timeout", "10000")), false));
  }

  @Test
  void deduplicatedPublishesArriveOnceAndInOrderAtEachStepOfAMigration() throws Exception {
    for (NodeCombination combination : NodeCombination.eachStrategy().toList()) {
      String name = room + "." + combination.strategy();
      Backplane backplane = combination.backplane(cluster.url()).withRetry(Retry.DEDUPLICATED);
      TestClient client = join(start(combination.node(backplane)).port(), name);
      Migration migration = new Migration(RoomKeys.room(name));

      for (Runnable step : List.<Runnable>of(() -> {}, migration::begin, migration::moveKeys)) {
        step.run();
        client.send(numbered(1, 100));
        assertThat(client.take(100)).as("%s", combination).isEqualTo(numbered(1, 100));
      }

      migration.end();
      assertThat(awaitRecovery(client)).isEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(Driver.class)
  @Tag("long")
  void aFloodOfDeduplicatedPublishesKeepsItsOrderThroughMigrations(Driver driver) throws Exception {
    Backplane backplane =
        Backplane.of(cluster.url(), Strategy.STREAMS)
            .withDriver(driver)
            .withRetry(Retry.DEDUPLICATED);
    TestClient client = join(start(FanoutNode.builder(backplane)));
    FanoutPublisher publisher = publisher(backplane);
    List<String> texts = numbered(1, 6000);

    for (int from = 0; from < texts.size(); from += 1000) {
      List<String> part = texts.subList(from, from + 1000);
      Migration migration = new Migration(key);
      migration.begin();
      var published = part.stream().map(text -> publisher.publish(room, text)).toList();
      migration.moveKeys();
      migration.end();
      published.forEach(CompletableFuture::join);
    }

    assertThat(client.take(texts.size())).isEqualTo(texts);
  }

  @Test
  void aSessionsScriptsWaitForTheMigrationAndRunOnceInOrder() throws Exception {
    RoutingSession session = closing(closing(RedisDriver.JEDIS.connect(cluster.url())).session());
    String list = "{" + key + "}:list";
    String script = "return redis.call('RPUSH', KEYS[2], ARGV[1])";
    session.call(Command.on(key, "SET", key, 1)).check();
    Migration migration = new Migration(key);
    migration.begin();

    List<Command> commands =
        numbered(1, 500).stream()
            .map(text -> Command.on(key, "EVAL", script, 2, key, list, text))
            .toList();
    var replies = CompletableFuture.supplyAsync(() -> session.exchange(commands));
    eventually().until(() -> !migration.from.info("errorstat_TRYAGAIN").isEmpty());
    migration.moveKeys();
    eventually()
        .until(() -> replies.isDone() || !migration.to.info("errorstat_TRYAGAIN").isEmpty());
    migration.end();

    assertThat(replies.join()).map(Reply::failure).containsOnlyNulls();
    assertThat(migration.to.call("LRANGE", list, 0, -1).texts()).isEqualTo(numbered(1, 500));
  }

  @Test
  void aWorkerDeadLettersAJobOnceTheMigrationIsOver() throws Exception {
    JobQueue queue = JobQueue.of(cluster.url(), key);
    List<Problem> problems = new CopyOnWriteArrayList<>();
    Handler failing =
        job -> {
          throw new IllegalStateException("bad job");
        };
    closing(Worker.builder(queue, "g", failing).maxDeliveries(1).onProblem(problems::add).start());
    Migration migration = new Migration(key);
    migration.begin();

    closing(Producer.connect(queue)).send(NewJob.of("e", "bad"));
    eventually().until(() -> !migration.from.info("errorstat_TRYAGAIN").isEmpty());
    migration.moveKeys();
    migration.end();

    eventually().until(() -> migration.to.call("XLEN", "{" + key + "}:dead").number() == 1);
    assertThat(migration.to.call("XPENDING", key, "g").at(0).number()).isZero();
    assertThat(problems).isNotEmpty().noneMatch(each -> each.toString().contains("TRYAGAIN"));
  }

  /** The steps in which redis-cli moves a key's slot to the next master. */
  private final class Migration {
    final RedisServer from;
    final RedisServer to;
    final long slot;

    Migration(String ofKey) {
      from = cluster.ownerOf(ofKey);
      to = cluster.servers().get((cluster.servers().indexOf(from) + 1) % 3);
      slot = from.call("CLUSTER", "KEYSLOT", ofKey).number();
    }

    void begin() {
      to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", from.call("CLUSTER", "MYID").text()).check();
      from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", to.call("CLUSTER", "MYID").text()).check();
    }

    void moveKeys() {
      List<String> keys =
          from.call("CLUSTER", "GETKEYSINSLOT", slot, 10_000).list().stream()
              .map(Reply::text)
              .toList();
      if (!keys.isEmpty()) {
        from.call("MIGRATE", "127.0.0.1", to.address().port(), "", 0, 5000, "KEYS", keys).check();
      }
    }

    void end() {
      String id = to.call("CLUSTER", "MYID").text();
      Stream.concat(Stream.of(to), cluster.servers().stream())
          .forEach(master -> master.call("CLUSTER", "SETSLOT", slot, "NODE", id).check());
    }
  }
}
