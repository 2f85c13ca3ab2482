package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.Score;
import dev.fanoutbench.reports.result.Scores;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/** {@code jmh.json}, in JMH's own format, and what this program notes beside it. */
public final class JmhFile {
  public static final String NAME = "jmh.json";
  private static final String ORIGIN = "bench.json";

  /** JMH leaves out what a benchmark does not have. */
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .defaultSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY))
          .withConfigOverride(
              Score.Metric.class,
              metric -> metric.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.FAIL)))
          .build();

  private JmhFile() {}

  /** Once all benchmarks have finished, also saves the histogram of each that has one. */
  public static void save(ResultFolder folder, String json, Scores.Origin origin)
      throws IOException {
    folder.writeJson(ORIGIN, origin);
    List<Score> scores = read(folder.write(NAME, json)).all();
    for (int i = 0; i < scores.size() && !origin.unfinished(); i++) {
      Score score = scores.get(i);
      if (score.primaryMetric().isSampled()) {
        LatencyLog log = new LatencyLog(Instant.now());
        log.add(0, LatencyLog.Phase.STEADY, score.primaryMetric().nanos());
        String name =
            score.name().replaceFirst("Benchmark.*", " ")
                + String.join(" ", score.params().values());
        folder.save(folder.newRunFolder(i + 1, name), log);
      }
    }
  }

  public static Scores read(Path file) throws IOException {
    Path origin = file.resolveSibling(ORIGIN);
    List<Score> scores;
    try {
      Json.check(file, SavedShapes.JMH_SCORES);
      scores = MAPPER.readValue(file.toFile(), new TypeReference<>() {});
    } catch (JsonProcessingException e) {
      throw new IOException(file + " is not JMH's JSON: " + e.getOriginalMessage(), e);
    }
    if (scores.isEmpty()) {
      throw new IOException(file + " holds no scores");
    }
    return new Scores(
        scores,
        file.endsWith(NAME) && Files.exists(origin)
            ? Json.read(origin, "environment", SavedShapes.BENCH_ORIGIN, Scores.Origin.class)
            : Scores.Origin.UNKNOWN);
  }
}
