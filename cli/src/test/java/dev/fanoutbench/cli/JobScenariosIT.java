package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.ResultJson;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs short job scenarios, from the file to the report. Their expectations show that each fault
 * had an effect.
 */
class JobScenariosIT {
  @TempDir Path folder;

  private String assertMeetsExpectations(String yaml) throws Exception {
    Files.writeString(folder.resolve("my.yaml"), "driver: jedis\nnodes: 1\nwarmup: 0s\n" + yaml);
    try (ProgramProcess program = ProgramProcess.start(folder, "run my.yaml --out out")) {
      program.assertExit(0);
      assertThat(program.out()).doesNotContain("applies to no variant");
      return program.out().replace('\n', ' ');
    }
  }

  @Test
  @Tag("long")
  void aKillDuringAJobCausesTheExpectedLossInEachDesign() throws Exception {
    String text =
        assertMeetsExpectations(
            """
        duration: 2s
        load: {rate: 1, arrivals: bursty, burst: 2}
        jobs: {worker: [pubsub, ack-before, set-nx, unique-key], work: 2s}
        faults: [{fault: kill-node, node: 1, at: 1s, restart: renamed}]
        expect:
          - {when: {worker: pubsub}, lost-unkept: {min: 2}}
          - {when: {worker: [ack-before, set-nx]}, lost-acknowledged: {min: 1}, done-once: {min: 1}}
          - {when: {worker: unique-key}, done-once: {min: 2}}
        """);

    assertThat(text)
        .contains("ack-before and set-nx lost 1 of 2 jobs", "this scenario leaves unique-key.");
    assertThat(folder.resolve("out/delivery-map.svg"))
        .content()
        .contains("each entity's jobs", "1 job lost");
    JsonNode result = ResultJson.readTree(folder.resolve("out/result.json"));
    assertThat(result.at("/runs/3/jobs/fates/done_once").asInt()).isEqualTo(2);
  }

  @Test
  @Tag("long")
  void aPoisonJobKillsTheWorkerExactlyAsOftenAsItIsDelivered() throws Exception {
    assertThat(
            assertMeetsExpectations(
                """
        duration: 1s
        load: {rate: 100, arrivals: bursty, burst: 100}
        jobs: {poison-jobs: 1, poison: crash, max-deliveries: 2}
        expect: {dead-lettered: {min: 1, max: 1}, fewest-attempts: {min: 2}, most-attempts: 2, done-once: {min: 99}}
        """))
        .contains("dead-lettered 1 job", "alarm for dead-letters");
  }

  @Test
  @Tag("long")
  void onlyTheOutboxSurvivesAKillAfterTheCommit() throws Exception {
    assertMeetsExpectations(
        """
        duration: 2s
        load: {rate: 0.5}
        jobs: {producer: [dual-write, outbox], commit-gap: 3s}
        faults: [{fault: kill-producer, at: 1500ms}]
        expect:
          - {when: {producer: dual-write}, lost-unsent: {min: 1}}
          - {when: {producer: outbox}, done-once: {min: 1}}
        """);
  }

  @Test
  @Tag("long")
  void pollingMakesUpForLostWakeUpsOnACluster() throws Exception {
    assertMeetsExpectations(
        """
        duration: 3s
        load: {rate: 50}
        redis: {topology: cluster}
        jobs: {reads: wake-up, poll: 1s, partitions: 2}
        faults: [{fault: cut-subscriptions, at: 200ms, for: 2500ms}]
        expect: {done-once: {min: 150}, out-of-order: 0, max-latency: {min: 700ms}}
        """);
  }

  @Test
  void trimmingTakesSomeJobsOfAnAbsentWorkerAndTheRestWait() throws Exception {
    assertMeetsExpectations(
        """
        duration: 2s
        load: {rate: 500}
        node: {maxlen: 200}
        jobs: {patience: 200ms}
        faults: [{fault: kill-node, node: 1, at: 200ms, restart: never}]
        expect: {lost-trimmed: {min: 1}, lost-unexplained: 0, still-pending: {min: 200}, alarms: {min: 1}}
        """);
  }
}
