package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.infra.redis.ClusterDeployment;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestTier;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.tools.StreamInspector;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The worker on other topologies and servers, and through their failures. */
class WorkerOutageIT extends QueueFixture {
  static Stream<ServerSpec> servers() throws IOException {
    List<ServerSpec> specs = new ArrayList<>(List.of(TestRedis.spec(Map.of())));
    for (String path :
        System.getenv()
            .getOrDefault("FANOUT_BENCH_TEST_SERVERS", "")
            .split(File.pathSeparator, -1)) {
      if (!path.isEmpty()) {
        specs.add(TestRedis.spec(Path.of(path), Map.of()));
      }
    }
    return specs.stream();
  }

  /** Returns all {@link #servers} in the long tier, and only the default one otherwise. */
  static Stream<ServerSpec> serversOfTheTier() throws IOException {
    return TestTier.LONG ? servers() : servers().limit(1);
  }

  @ParameterizedTest
  @MethodSource("servers")
  void aWorkerReclaimsDeadLettersAndSurvivesDataLossOnEachServer(ServerSpec server)
      throws Exception {
    redis = closing(TestRedis.start(server));
    abandon("me", "trimmed", "mine");
    abandon("other", "bad");
    redis.call("XTRIM", key, "MAXLEN", 2);
    closing(worker(this::failOnBadJob).name("me").claimIdle(SOON).maxDeliveries(3).start());
    awaitDone("mine", "bad", "bad");
    eventually().until(() -> deadLetters().size() == 1);
    assertThat(problems(Problem.Kind.TRIMMED)).hasSize(1);
    done.clear();

    redis.call("FLUSHALL");
    redis.call("XADD", key, "1-1", "data", "flushed");
    awaitDone("flushed");
    redis.server().kill();
    redis.server().restart();
    add("restarted");
    awaitDone("flushed", "restarted");
  }

  @Test
  void aJobWhoseReadGetsNoReplyIsDoneWithoutWaitingForAClaim() throws Exception {
    FaultyLink link = closing(new FaultyLink("127.0.0.1", redis.server().address().port()));
    closing(
        worker(JobQueue.of("redis://127.0.0.1:" + link.port(), key), GROUP, this::recordJob)
            .block(NEVER)
            .start());
    Runnable heal = link.impose(conditions -> conditions.withLosingReplies(true));
    add("x");
    eventually().until(() -> !problems(Problem.Kind.REDIS).isEmpty());
    heal.run();

    awaitDone("x");
    awaitAllAcknowledged();
  }

  @Test
  void anOutageUsesUpNoDeliveryOfAJobThatHasFailed() throws Exception {
    FaultyLink link = closing(new FaultyLink("127.0.0.1", redis.server().address().port()));
    closing(
        worker(JobQueue.of("redis://127.0.0.1:" + link.port(), key), GROUP, this::failOnBadJob)
            .block(NEVER)
            .start());
    add("bad");
    awaitDone("bad");

    eventually().until(() -> link.reset() >= 0 && !problems(Problem.Kind.REDIS).isEmpty());
    add("next");

    awaitDone("bad", "next");
  }

  @ParameterizedTest
  @CsvSource({"LETTUCE, orders", "JEDIS, orders", "JEDIS, app:{eu}:orders"})
  void partitionsAndDeadLettersWorkOnACluster(Driver driver, String name) throws Exception {
    ClusterDeployment cluster =
        closing(
            ClusterDeployment.start(TestRedis.spec(Map.of("cluster-node-timeout", "3000")), false));
    JobQueue queue = JobQueue.of(cluster.url(), name).withDriver(driver).withPartitions(4);
    Worker worker =
        closing(worker(queue, GROUP, this::failOnBadJob).claimIdle(SOON).maxDeliveries(2).start());
    closing(Producer.connect(queue))
        .send(
            Stream.of(numbers(8))
                .flatMap(entity -> Stream.of(NewJob.of(entity, "bad"), NewJob.of(entity, entity)))
                .toList());

    eventually().until(() -> worker.handled() == 8);
    assertThat(worker.problems(Problem.Kind.DEAD_LETTERED)).isEqualTo(8);
    assertThat(problems(Problem.Kind.REDIS)).isEmpty();
    RoutingSession session =
        closing(closing(RedisDriver.valueOf(driver.name()).connect(cluster.url())).session());
    assertThat(
            queue.streams().stream()
                .mapToLong(
                    stream ->
                        new StreamInspector(session, stream, NEVER)
                            .inspect()
                            .orElseThrow()
                            .deadLetters())
                .sum())
        .isEqualTo(8);
    assertThat(cluster.masters()).allMatch(master -> master.info("errorstat_MOVED").isEmpty());
  }
}
