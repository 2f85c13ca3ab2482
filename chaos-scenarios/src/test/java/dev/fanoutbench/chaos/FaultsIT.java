package dev.fanoutbench.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.run.NodeWatcher;
import dev.fanoutbench.chaos.run.RunRequest;
import dev.fanoutbench.chaos.run.ScenarioRunner;
import dev.fanoutbench.chaos.run.ShardingMode;
import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Injects each kind of fault into real processes. Each scenario's expectations show that the fault
 * had an effect.
 */
class FaultsIT {
  private static final String SMALL =
      """
      driver: jedis
      warmup: 200ms
      """;
  private static final String LOAD = "load: {clients: 8, rooms: 2, rate: 100}\n";

  @TempDir Path path;

  private RunResult runScenario(String yaml, long seed) throws Exception {
    String text = SMALL + (yaml.contains("load:") ? "" : LOAD) + yaml;
    Variant variant =
        ScenarioFile.read("test.yaml", new ByteArrayInputStream(text.getBytes(UTF_8)), Map.of())
            .variants()
            .get(0);
    ResultFolder folder = new ResultFolder(path);
    try (ProcessWorkspace workspace = new ProcessWorkspace()) {
      RedisSource redis = RedisSource.find(workspace, System.err::println);
      return new ScenarioRunner(workspace, redis, folder, 0, ShardingMode.NONE)
          .run(
              new RunRequest(
                  variant,
                  ProgramBuild.CURRENT,
                  1,
                  seed,
                  folder.newRunFolder(1, "run"),
                  NodeWatcher.NONE));
    }
  }

  private RunResult assertMeetsExpectations(String yaml, String... faults) throws Exception {
    RunResult run = runScenario(yaml, 1);
    assertThat(run.valid()).as("valid, despite %s", run.warnings()).isTrue();
    assertThat(run.faults()).extracting(FaultRecord::fault).containsExactly(faults);
    assertThat(run.expectations()).isNotEmpty().filteredOn(verdict -> !verdict.held()).isEmpty();
    return run;
  }

  @Test
  void aKilledNodeLosesWhatIsPublishedWhileItsClientsAreAway() throws Exception {
    assertKilledNodeMeets("lost-away: {min: 1}");
  }

  @Test
  @Tag("long")
  void aKilledNodeLosesAboutTheTimeAwayTimesTheRate() throws Exception {
    assertKilledNodeMeets("lost-vs-predicted: {min: 75%, max: 150%}");
  }

  private void assertKilledNodeMeets(String loss) throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        strategy: pubsub
        duration: 3s
        reconnect: {delay: 1s}
        faults: [{fault: kill-node, node: 1, at: 500ms}]
        expect: {disconnects: {min: 4, max: 4}, %s, duplicated: 0}
        """
                .formatted(loss),
            "kill node 1");
    assertThat(run.faults().get(0).atMs()).isGreaterThanOrEqualTo(700);
    assertThat(run.samples())
        .last()
        .satisfies(
            sample -> {
              assertThat(sample.nodesCpuMs()).isPositive();
              assertThat(sample.redisMemoryBytes()).isPositive();
            });
  }

  @Test
  @Tag("long")
  void allNodesStopAndReturnRenamedWithAnotherStrategy() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        duration: 2s
        faults: [{fault: stop-node, node: all, at: 500ms, restart: renamed, strategy: hybrid}]
        expect: {disconnects: {min: 8}, lost: 0, duplicated: 0}
        """,
            "stop nodes 1, 2, renamed, back on hybrid");
    assertThat(path.resolve(run.folder()).resolve("node-2.2.log")).content().contains("hybrid");
  }

  @Test
  @Tag("long")
  void theBalancerClosesIdleConnectionsAndSaysSo() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        nodes: 1
        duration: 4s
        load: {clients: 4, rooms: 4, rate: 2}
        balancer: {idle-timeout: 1s, tls: true}
        expect: {disconnects: {min: 4}, lost: 0, duplicated: 0}
        """);
    assertThat(run.warnings()).anyMatch(warning -> warning.contains("connections as idle"));
  }

  @Test
  @Tag("long")
  void theBalancerOffersADeadNodeUntilItsChecksHaveFailed() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        duration: 3s
        load: {clients: 40, rooms: 2, rate: 100}
        reconnect: {delay: 100ms, jitter: 0%}
        balancer: {health-check: 1s, failed-checks: 2}
        faults: [{fault: kill-node, node: 1, at: 200ms, restart: never}]
        expect: {disconnects: {min: 20}, lost: 0}
        """,
            "kill node 1 for good");
    // A client that is sent to the dead node waits for a second reconnect delay.
    assertThat(new ResultFolder(path).history(run))
        .extracting(History.Client::connections)
        .filteredOn(connections -> connections.size() == 2)
        .anyMatch(connections -> connections.get(1).fromMs() - connections.get(0).toMs() >= 200);
  }

  @Test
  @Tag("long")
  void clientsMoveToAnAddedNodeWhenTheirsLeavesForGood() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        nodes: 1
        duration: 2s
        faults: [{fault: add-node, at: 0s}, {fault: kill-node, node: 1, at: 1s, restart: never}]
        expect: {lost: 0}
        """,
            "add a node",
            "kill node 1 for good");
    assertThat(new ResultFolder(path).history(run).get(0).connections())
        .extracting(History.Connection::node)
        .containsExactly("node-1", "node-2");
  }

  @Test
  @Tag("long")
  void aKillHitsAPublisherThatGoesThroughTheNode() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 2s
        load: {clients: 8, rooms: 2, rate: 100, via: socket}
        faults: [{fault: kill-node, node: 1, at: 500ms, down: 500ms}]
        expect: {publishes-failed: {min: 1}, publish-outage: {min: 450ms}, lost: 0}
        """,
        "kill node 1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      fault: pause-node, node: 1 => pause node 1
      fault: black-hole, link: client-node => black hole between clients and node 1
      fault: delay-link, link: node-redis, by: 2s => delay between node 1 and Redis
      fault: cap-link, link: publisher-redis, to: 100 => bandwidth cap between publishers and Redis
      fault: stall-clients, share: 25% => stall 2 clients
      fault: slow-clients, share: 1%, to: 100 => slow down 1 client
      """)
  @Tag("long")
  void aFaultThatHoldsTrafficDelaysMessagesAndLosesNone(String fault, String description)
      throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 2s
        faults: [{%s, at: 300ms, for: 1500ms}]
        expect: {max-latency: {min: 1s}, lost: 0, duplicated: 0}
        """
            .formatted(fault),
        description);
  }

  @Test
  @Tag("long")
  void replayAfterAResetIsNotSteadyLatency() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        nodes: 1
        duration: 2s
        reconnect: {delay: 1s, jitter: 0%}
        faults: [{fault: reset-link, link: client-node, at: 500ms}]
        expect: {lost: 0}
        """,
            "reset between clients and node 1");
    // Each of 8 clients misses 50 messages, of which 45 come over 100 ms late.
    assertThat(run.latencyDuringFaultsMs().count()).isGreaterThan(8 * 40);
    assertThat(run.latencySteadyMs().count()).isPositive();
  }

  @Test
  @Tag("long")
  void aResetDisconnectsClientsWhoThenLoseWithoutResume() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 2s
        reconnect: {resume: off}
        faults: [{fault: reset-link, link: client-node, at: 500ms}]
        expect: {disconnects: {min: 8, max: 8}, lost-away: {min: 8}}
        """,
        "reset between clients and node 1");
  }

  @Test
  @Tag("long")
  void aBlindRetryAfterALostReplyDuplicates() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 2s
        load: {clients: 8, rooms: 2, rate: 100, retry: blind}
        faults: [{fault: lose-replies, link: publisher-redis, at: 500ms, for: 500ms}]
        expect: {duplicated: {min: 4}, lost: 0}
        """,
        "lost replies between publishers and Redis");
  }

  @Test
  @Tag("long")
  void clientsAwayLongerThanRetentionReceiveAGap() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 3s
        load: {clients: 4, rooms: 1, rate: 400}
        node: {maxlen: 100}
        faults: [{fault: drop-clients, share: 50%, at: 200ms, for: 2s}]
        expect: {lost-trimmed: {min: 1}, lost-silently: 0}
        """,
        "drop 2 clients");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      standalone => fault: kill-redis => kill Redis
      standalone => fault: flush-redis => flush Redis
      sentinel => fault: fail-over, lag: 500ms => fail over to a replica 500ms behind
      cluster => fault: fail-over, lag: 500ms => fail over to a replica 500ms behind
      """)
  @Tag("long")
  void writesThatRedisLosesAreAttributedToIt(String topology, String fault, String description)
      throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 3s
        redis: {topology: %s}
        faults: [{fault: drop-clients, at: 0s, for: 2500ms}, {%s, at: 1s}]
        expect: {publishes-lost-by-redis: {min: 1}, lost-redis: {min: 1}, lost-unexplained: 0}
        """
            .formatted(topology, fault),
        "drop 8 clients",
        description);
  }

  @Test
  void anAppendOnlyFileSurvivesAKill() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 2s
        redis: {persistence: aof-always}
        faults: [{fault: drop-clients, at: 0s, for: 1500ms}, {fault: kill-redis, at: 500ms, down: 300ms}]
        expect: {publish-outage: {min: 250ms}, publishes-lost-by-redis: 0, lost: 0}
        """,
        "drop 8 clients",
        "kill Redis");
  }

  @Test
  @Tag("long")
  void streamsFollowTheirSlots() throws Exception {
    assertMeetsExpectations(
        """
        nodes: 1
        duration: 3s
        redis: {topology: cluster}
        faults: [{fault: migrate-slots, at: 200ms, over: 1s}]
        expect: {lost: 0, duplicated: 0}
        """,
        "move the slot of room-1",
        "move the slot of room-2");
  }

  @Test
  @Tag("long")
  void redisDropsAPausedSubscriberAtItsBufferLimit() throws Exception {
    assertMeetsExpectations(
        """
        strategy: pubsub
        nodes: 1
        duration: 3s
        load: {clients: 1, rooms: 1, rate: 100, payload: 128KB}
        redis: {pubsub-buffer: 1MB}
        faults: [{fault: pause-node, node: 1, at: 200ms, for: 2s}]
        expect: {lost-connected: {min: 1}}
        """,
        "pause node 1");
  }

  @Test
  @Tag("long")
  void theSameSeedDrawsTheSameFaults() throws Exception {
    String yaml =
        """
        nodes: 1
        duration: 3s
        faults:
          - {fault: random, at: 0s, over: 1600ms, every: 200ms, mix: [{fault: drop-clients, share: [25%, 50%], for: 0s}, {fault: stall-clients, share: [25%, 50%], for: 0s}]}
        """;
    List<List<String>> drawn = new ArrayList<>();
    for (long seed : List.of(1, 1, 2)) {
      drawn.add(runScenario(yaml, seed).faults().stream().map(FaultRecord::fault).toList());
    }
    assertThat(drawn.get(0)).hasSize(8).isEqualTo(drawn.get(1)).isNotEqualTo(drawn.get(2));
  }

  @Test
  @Tag("long")
  void aSharedGroupLosesHalfWithNoFault() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        strategy: streams-shared-group
        duration: 2s
        expect: {lost-share: {min: 50%, max: 50%}, lost-without-fault: {min: 1}}
        """);
    assertThat(run.warnings()).anyMatch(warning -> warning.startsWith("loses with no fault"));
    assertThat(run.samples()).last().extracting(ResourceSample::pendingEntries).isEqualTo(0L);
  }

  @Test
  void eachFaultWithNoEffectInvalidatesTheRun() throws Exception {
    RunResult run =
        runScenario(
            """
        strategy: pubsub
        duration: 3s
        load: {clients: 1, rooms: 1, rate: 100}
        faults:
          - {fault: flush-redis, at: 0s}
          - {fault: reset-link, link: client-node, node: 2, at: 0s}
          - {fault: black-hole, link: client-node, node: 2, at: 0s, for: 200ms}
          - {fault: drop-clients, at: 500ms, for: 2s}
          - {fault: stall-clients, at: 1500ms, for: 100ms}
        """,
            1);
    assertThat(run.valid()).isFalse();
    assertThat(run.warnings())
        .filteredOn(warning -> warning.contains("touched nothing"))
        .containsExactlyInAnyOrder(
            "\"flush Redis\" touched nothing: Redis held no key",
            "\"reset between clients and node 2\" touched nothing: that link had no connection",
            "\"black hole between clients and node 2\" touched nothing: nothing was sent over that"
                + " link while it lasted",
            "\"stall 1 client\" touched nothing: none of these clients was connected");
  }

  @ParameterizedTest
  @CsvSource({"standalone", "sentinel"})
  @Tag("long")
  void cuttingSubscriptionsWhereThereAreNoneInvalidatesTheRun(String topology) throws Exception {
    RunResult run =
        runScenario(
            """
        strategy: streams
        nodes: 1
        duration: 1s
        redis: {topology: %s}
        faults: [{fault: cut-subscriptions, at: 0s, for: 200ms}]
        """
                .formatted(topology),
            1);
    assertThat(run.valid()).isFalse();
    assertThat(run.warnings())
        .contains("\"cut subscriptions\" touched nothing: Redis has no subscriber");
  }

  @Test
  @Tag("long")
  void aRandomFaultWithNoEffectDuringAnotherFaultIsOnlyAWarning() throws Exception {
    RunResult run =
        assertMeetsExpectations(
            """
        nodes: 1
        duration: 3s
        faults:
          - {fault: drop-clients, at: 0s, for: 2500ms}
          - {fault: random, at: 1s, over: 200ms, mix: [{fault: reset-link, link: client-node}]}
        expect: {lost: 0}
        """,
            "drop 8 clients",
            "reset between clients and node 1");
    assertThat(run.warnings()).anyMatch(warning -> warning.contains("touched nothing"));
  }

  @Test
  @Tag("long")
  void aFaultThatDoesNotFireInvalidatesTheRun() throws Exception {
    RunResult run =
        runScenario(
            """
        duration: 1s
        faults: [{fault: pause-node, node: each, at: 500ms, for: 1s}]
        expect: {lost: {min: 1}}
        """,
            1);
    assertThat(run.valid()).isFalse();
    assertThat(run.warnings())
        .anyMatch(warning -> warning.startsWith("\"pause node 2\" was not injected"));
    assertThat(run.expectations())
        .containsExactly(new ExpectationResult("lost at least 1", "0", false));
  }
}
