package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.fanoutbench.reports.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The JSON dialect of results: snake case, and tolerant of keys that a later version adds. */
public final class Json {
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .withConfigOverride(
              List.class,
              lists -> lists.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .withConfigOverride(
              Map.class, maps -> maps.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  private Json() {}

  public static JsonNode tree(Path file) throws IOException {
    try {
      return MAPPER.readTree(file.toFile());
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    }
  }

  /** Reads a file that states its format, and that has {@code key} if it is of the right sort. */
  static <T> T read(Path file, String key, Class<T> type) throws IOException {
    try {
      JsonNode tree = tree(file);
      if (tree.path("format").asInt() > Result.FORMAT) {
        throw new IOException(
            file + " has format " + tree.get("format") + ", which needs a newer fanout-bench");
      }
      if (!tree.has(key)) {
        throw new IOException(file + " is not a result: it has no " + key);
      }
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw damaged(file, e);
    }
  }

  private static IOException damaged(Path file, JsonProcessingException cause) {
    return new IOException(file + " is damaged: " + cause.getOriginalMessage(), cause);
  }
}
