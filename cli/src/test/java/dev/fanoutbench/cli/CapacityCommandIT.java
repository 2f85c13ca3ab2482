package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CapacityCommandIT {
  private static final String SMALL =
      "capacity --strategy pubsub --driver jedis --clients 4 --rooms 2 --warmup 0s --duration 1s --out out";

  @TempDir Path folder;

  private JsonNode capacity() throws IOException {
    return ResultJson.MAPPER
        .readTree(folder.resolve("out/result.json").toFile())
        .at("/capacities/0");
  }

  @Test
  @Tag("long")
  void findsARateBelowOneThatFailsAndConfirmsIt() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(folder, SMALL + " --rate 8000 --max-p99 300ms")) {
      program.assertExit(0);
      JsonNode held = capacity().get("held");
      assertThat(held.get("seconds").asDouble()).isEqualTo(3);
      assertThat(held.get("p99_ms").asDouble()).isBetween(0.001, 300.0);
      assertThat(held.get("deliveries_per_second").asDouble())
          .isEqualTo(2 * held.get("rate").asDouble());
      assertThat(held.get("node_cpu_ms_per_million").asDouble()).isPositive();
      assertThat(capacity().get("curve"))
          .anyMatch(
              point ->
                  point.hasNonNull("flaw")
                      && point.get("rate").asDouble() > held.get("rate").asDouble());
      assertThat(program.out()).contains("saturated", "Latency against rate");
      try (ProgramProcess again = ProgramProcess.start(folder, "report out")) {
        again.assertExit(0);
        assertThat(again.out()).isEqualTo(program.out());
      }
    }
  }

  @Test
  @Tag("long")
  void exitsWith1WhenNoRateHolds() throws Exception {
    int core = CpuAffinity.unpinned().available().first();
    try (ProgramProcess program =
        ProgramProcess.start(folder, SMALL + " --rate 4 --max-p99 0.001ms --pin node=" + core)) {
      program.assertExit(1);
      assertThat(capacity().hasNonNull("held")).isFalse();
      assertThat(capacity().get("curve"))
          .allMatch(point -> point.get("flaw").asText().equals("p99 too high"))
          .extracting(point -> point.get("rate").asDouble())
          .containsExactly(1.0, 1.0, 4.0, 4.0);
    }
  }
}
