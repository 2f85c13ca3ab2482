package dev.fanoutbench.reports.files;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** Sets top-level keys in a saved {@code result.json}, and keeps all others, known or not. */
public final class ResultJsonEditor {
  private ResultJsonEditor() {}

  /** Leaves the file alone if it already holds these values. */
  public static void set(ResultFolder folder, Map<String, Object> keys) throws IOException {
    File file = folder.path().resolve(ResultFolder.RESULT_FILE).toFile();
    if (!hasValues(file, keys)) {
      var unused = folder.replace(ResultFolder.RESULT_FILE, out -> copy(file, keys, out));
    }
  }

  private static boolean hasValues(File file, Map<String, Object> keys) throws IOException {
    Map<String, JsonNode> saved = new HashMap<>();
    try (JsonParser parser = ResultJson.MAPPER.createParser(file)) {
      parser.nextToken();
      for (String name; (name = parser.nextFieldName()) != null; parser.skipChildren()) {
        parser.nextToken();
        if (keys.containsKey(name)) {
          saved.put(name, parser.readValueAsTree());
        }
      }
    }
    return ResultJson.MAPPER
        .valueToTree(saved)
        .equals(ResultJson.MAPPER.readTree(ResultJson.MAPPER.writeValueAsBytes(keys)));
  }

  private static void copy(File file, Map<String, Object> keys, OutputStream out)
      throws IOException {
    try (JsonParser parser = ResultJson.MAPPER.createParser(file);
        JsonGenerator copy = ResultJson.MAPPER.createGenerator(out).useDefaultPrettyPrinter()) {
      parser.nextToken();
      copy.writeStartObject();
      for (String name; (name = parser.nextFieldName()) != null; ) {
        parser.nextToken();
        if (keys.containsKey(name)) {
          parser.skipChildren();
        } else {
          copy.writeFieldName(name);
          copy.copyCurrentStructure(parser);
        }
      }
      for (Map.Entry<String, Object> key : keys.entrySet()) {
        copy.writeObjectField(key.getKey(), key.getValue());
      }
      copy.writeEndObject();
      copy.writeRaw('\n');
    }
  }
}
