package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchCommandIT {
  private static final String ONCE = "bench --out out -f 1 -wi 0 -i 1 -r 100ms -p driver=jedis ";

  @TempDir Path folder;

  private JsonNode results() throws IOException {
    return ResultJson.MAPPER.readTree(folder.resolve("out/jmh.json").toFile());
  }

  @Test
  @Tag("long")
  void quickComparesLatencyAndThroughputOfPubSubAndStreams() throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, ONCE + "--quick -p clients=3")) {
      program.assertExit(0);
      assertThat(results())
          .extracting(
              each -> each.get("mode").asText() + " " + each.at("/params/strategy").asText())
          .containsExactly("thrpt pubsub", "thrpt streams", "sample pubsub", "sample streams");
      JsonNode throughput = results().get(0);
      assertThat(
              throughput.at("/secondaryMetrics/deliveries/score").asDouble()
                  / throughput.at("/primaryMetric/score").asDouble())
          .isCloseTo(3 * 500, within(0.01));
      assertThat(program.out())
          .contains("deliveries/s", "closed-loop", "run steady")
          .doesNotContain("Iteration");
      try (Stream<Path> files = Files.walk(folder.resolve("out"))) {
        assertThat(files.filter(file -> file.endsWith("latency.hgrm"))).hasSize(2);
      }
      try (ProgramProcess again = ProgramProcess.start(folder, "report out")) {
        again.assertExit(0);
        assertThat(again.out()).isEqualTo(program.out());
      }
    }
  }

  @Test
  @Tag("long")
  void everyOtherBenchmarkRuns() throws Exception {
    String oneOfEach =
        "-p strategy=streams -p payload=128 -p count=16 -p block=1ms -p aof=always -p entriesPerAck=1";
    try (ProgramProcess program =
        ProgramProcess.start(folder, ONCE + oneOfEach + " -e Latency -e Throughput")) {
      program.assertExit(0);
      assertThat(results())
          .hasSize(17)
          .allMatch(each -> each.at("/primaryMetric/score").asDouble() > 0);
      assertThat(program.out()).contains("bytes/op");
    }
  }

  @Test
  void aBenchmarkThatThrowsLeavesNoScore() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(folder, ONCE + "RedisHop -p strategy=hybrid")) {
      program.assertExit(3);
      assertThat(program.err())
          .contains("fanout-bench: a benchmark failed: the hop alone is measured for");
      assertThat(program.out()).isEmpty();
      assertThat(folder.resolve("out/jmh.json")).doesNotExist();
    }
  }
}
