package dev.fanoutbench.loadgen.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;

/** Reads and builds the JSON of protocol frames. */
final class Json {
  private Json() {}

  static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** Parses a range of bytes. Returns the missing node if they are not JSON. */
  static JsonNode read(byte[] bytes, int from, int to) {
    try {
      return ResultJson.MAPPER.readTree(bytes, from, to - from);
    } catch (IOException notJson) {
      return MissingNode.getInstance();
    }
  }
}
