package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads and writes result JSON: snake case, and tolerant of keys that a later version adds. */
public final class ResultJson {
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
          .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .withConfigOverride(
              List.class,
              lists -> lists.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .withConfigOverride(
              Map.class, maps -> maps.setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)))
          .build();

  private ResultJson() {}

  public static JsonNode readTree(Path file) throws IOException {
    try {
      return MAPPER.readTree(file.toFile());
    } catch (JsonProcessingException | CharConversionException e) {
      throw damaged(file, e);
    }
  }

  /** Reads a versioned file. The top-level {@code key} identifies it as the right kind of file. */
  static <T> T read(Path file, String key, JsonShape shape, Class<T> type) throws IOException {
    try {
      checkFormatAndKind(file, key);
      check(file, shape);
      return MAPPER.readValue(file.toFile(), type);
    } catch (JsonProcessingException | CharConversionException e) {
      throw damaged(file, e);
    }
  }

  /** Checks that a file holds exactly one JSON value, of the given shape. */
  static void check(Path file, JsonShape shape) throws IOException {
    try (JsonParser parser = MAPPER.createParser(file.toFile())) {
      parser.nextToken();
      shape.check(parser);
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "there is content after the JSON value");
      }
    }
  }

  /**
   * Streams the elements of a top-level list to {@code action}, then reads the rest of the
   * document.
   */
  static <T> void readEach(
      InputStream in, String key, JsonShape shape, Class<T> type, Consumer<T> action)
      throws IOException {
    try (JsonParser parser = MAPPER.createParser(in)) {
      if (!advanceTo(key, parser) || !parser.hasToken(JsonToken.START_ARRAY)) {
        throw new JsonParseException(parser, "it has no list of " + key);
      }
      ObjectReader reader = MAPPER.readerFor(type);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        try (TokenBuffer element = new TokenBuffer(parser)) {
          element.copyCurrentStructure(parser);
          shape.check(element.asParserOnFirstToken());
          action.accept(reader.readValue(element.asParser()));
        }
      }
      while (parser.nextToken() != null) {
        parser.skipChildren();
      }
    }
  }

  private static void checkFormatAndKind(Path file, String key) throws IOException {
    try (JsonParser parser = MAPPER.createParser(file.toFile())) {
      if (advanceTo("format", parser) && parser.getValueAsInt() > ScenarioResult.FORMAT) {
        throw new IOException(
            file + " has format " + parser.getText() + ", which needs a newer fanout-bench");
      }
    }
    try (JsonParser parser = MAPPER.createParser(file.toFile())) {
      if (!advanceTo(key, parser)) {
        throw new IOException(file + " is not a result: it has no " + key);
      }
    }
  }

  /** Advances a new parser to the value of a top-level key. Returns false if the key is absent. */
  private static boolean advanceTo(String key, JsonParser parser) throws IOException {
    parser.nextToken();
    for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
      parser.nextToken();
      if (name.equals(key)) {
        return true;
      }
    }
    return false;
  }

  /** Returns an exception with a one-line message that names the damaged file. */
  static IOException damaged(Path file, Exception cause) {
    String reason;
    if (cause instanceof JsonEOFException || cause instanceof EOFException) {
      reason = "it ends too early";
    } else if (cause instanceof ValueInstantiationException && cause.getCause() != null) {
      reason = cause.getCause().getMessage();
    } else {
      reason =
          cause instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : cause.getMessage();
    }
    return new IOException(
        file + " is damaged: " + String.valueOf(reason).replaceAll("\\p{Cntrl}+", " "), cause);
  }
}
