package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/**
 * The keys and types that a JSON value must have. Binding alone would read a missing count as 0.
 * The check streams, since a result may list a million clients.
 */
interface JsonShape {
  JsonShape TEXT = scalar("a text", parser -> parser.hasToken(JsonToken.VALUE_STRING));
  JsonShape BOOLEAN = scalar("true or false", parser -> parser.currentToken().isBoolean());
  JsonShape COUNT =
      scalar(
          "a count",
          parser -> parser.hasToken(JsonToken.VALUE_NUMBER_INT) && parser.getLongValue() >= 0);

  /** Also accepts NaN and infinities, which Jackson and JMH write as strings. */
  JsonShape NUMBER =
      scalar(
          "a number",
          parser ->
              parser.currentToken().isNumeric()
                  || parser.getText().matches("NaN|[-+]?(Infinity|INF)"));

  JsonShape NON_NEGATIVE =
      scalar(
          "a number from 0",
          parser -> parser.currentToken().isNumeric() && parser.getDoubleValue() >= 0);

  /** Checks the value at the parser's current token, and leaves the parser at its last token. */
  void check(JsonParser parser) throws IOException;

  /** A test of the parser's current token. */
  interface TokenTest {
    boolean passes(JsonParser parser) throws IOException;
  }

  static JsonShape scalar(String expected, TokenTest test) {
    return parser -> require(test.passes(parser), expected, parser);
  }

  static JsonShape listOf(JsonShape element) {
    return parser -> {
      require(parser.hasToken(JsonToken.START_ARRAY), "a list", parser);
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        element.check(parser);
      }
    };
  }

  static JsonShape mapOf(JsonShape value) {
    return parser -> {
      require(parser.hasToken(JsonToken.START_OBJECT), "an object", parser);
      while (parser.nextFieldName() != null) {
        parser.nextToken();
        value.check(parser);
      }
    };
  }

  /** Returns an object shape to add keys to. Other keys are allowed, and not checked. */
  static ObjectShape object() {
    return new ObjectShape(Map.of(), Set.of());
  }

  /** The shape of an object. */
  record ObjectShape(Map<String, JsonShape> shapes, Set<String> required) implements JsonShape {
    ObjectShape with(JsonShape shape, String... keys) {
      Map<String, JsonShape> moreShapes = new LinkedHashMap<>(shapes);
      Set<String> moreRequired = new LinkedHashSet<>(required);
      for (String key : keys) {
        moreShapes.put(key, shape);
        moreRequired.add(key);
      }
      return new ObjectShape(moreShapes, moreRequired);
    }

    /** Returns this shape with further keys that may be absent or null. */
    ObjectShape withOptional(JsonShape shape, String... keys) {
      return new ObjectShape(with(shape, keys).shapes, required);
    }

    @Override
    public void check(JsonParser parser) throws IOException {
      require(parser.hasToken(JsonToken.START_OBJECT), "an object", parser);
      Set<String> missing = new LinkedHashSet<>(required);
      for (String key; (key = parser.nextFieldName()) != null; missing.remove(key)) {
        boolean isNull = parser.nextToken() == JsonToken.VALUE_NULL;
        JsonShape shape = shapes.get(key);
        if (shape == null || (isNull && !required.contains(key))) {
          parser.skipChildren();
        } else {
          shape.check(parser);
        }
      }
      if (!missing.isEmpty()) {
        throw new JsonParseException(
            parser, pathAt(parser, "/" + missing.iterator().next()) + " is missing");
      }
    }
  }

  private static void require(boolean condition, String expected, JsonParser parser)
      throws IOException {
    if (!condition) {
      throw new JsonParseException(parser, pathAt(parser, "") + " is not " + expected);
    }
  }

  /** Returns the parser's position as a jq path, as in {@code .runs[0].totals.lost}. */
  private static String pathAt(JsonParser parser, String suffix) {
    String pointer = parser.getParsingContext().pathAsPointer() + suffix;
    return pointer.isEmpty()
        ? "its content"
        : pointer.replaceAll("/(\\d+)(?=/|$)", "[$1]").replace('/', '.');
  }
}
