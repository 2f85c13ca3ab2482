package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.reports.result.JmhBenchmarkResult;
import dev.fanoutbench.reports.result.JmhResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** Reads and writes {@code jmh.json}, in JMH's own format, and the metadata file beside it. */
public final class JmhFile {
  public static final String NAME = "jmh.json";
  private static final String ORIGIN_FILE = "bench.json";

  /** Reads missing values as empty, because JMH omits the keys that a benchmark does not have. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))
          .withConfigOverride(
              JmhBenchmarkResult.Metric.class,
              metric -> metric.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL)))
          .build();

  private JmhFile() {}

  /** Saves the scores and, once all benchmarks have finished, the histograms of sampled ones. */
  public static void save(ResultFolder folder, String json, JmhResult.Origin origin)
      throws IOException {
    folder.writeJson(ORIGIN_FILE, origin);
    List<JmhBenchmarkResult> scores = read(folder.write(NAME, json)).all();
    for (int i = 0; i < scores.size() && !origin.unfinished(); i++) {
      JmhBenchmarkResult score = scores.get(i);
      if (score.primaryMetric().isSampled()) {
        LatencyLog log = new LatencyLog(Instant.now());
        log.add(0, LatencyLog.Phase.STEADY, score.primaryMetric().histogramNanos());
        String name =
            score.name().replaceFirst("Benchmark.*", " ")
                + String.join(" ", score.params().values());
        folder.save(folder.newRunFolder(i + 1, name), log);
      }
    }
  }

  public static JmhResult read(Path file) throws IOException {
    Path origin = file.resolveSibling(ORIGIN_FILE);
    List<JmhBenchmarkResult> scores;
    try {
      ResultJson.check(file, SavedFileSchemas.JMH_SCORES);
      scores = MAPPER.readValue(file.toFile(), new TypeReference<>() {});
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is not JMH's JSON: " + e.getOriginalMessage(), e);
    }
    if (scores.isEmpty()) {
      throw new IOException(file + " holds no scores");
    }
    return new JmhResult(
        scores,
        file.endsWith(NAME) && Files.exists(origin)
            ? ResultJson.read(
                origin, "environment", SavedFileSchemas.BENCH_ORIGIN, JmhResult.Origin.class)
            : JmhResult.Origin.UNKNOWN);
  }
}
