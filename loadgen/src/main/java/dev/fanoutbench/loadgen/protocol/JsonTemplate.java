package dev.fanoutbench.loadgen.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fanoutbench.infra.template.Template;
import java.util.Map;
import java.util.function.Function;

/**
 * A JSON value whose strings are templates. What is filled in is escaped, so it stays text.
 *
 * @param variables the values of the strings' variables, which are secret
 */
public record JsonTemplate(JsonNode shape, Map<String, String> variables) {
  static final JsonTemplate EMPTY_OBJECT = new JsonTemplate(Json.object(), Map.of());

  JsonNode fill(Function<Template, String> filler) {
    return fill(shape, filler);
  }

  public boolean uses(String placeholder) {
    return Template.of(shape.toString()).uses(placeholder);
  }

  @Override
  public String toString() {
    return shape.toString();
  }

  private JsonNode fill(JsonNode node, Function<Template, String> filler) {
    if (node.isObject()) {
      ObjectNode object = Json.object();
      node.properties().forEach(each -> object.set(each.getKey(), fill(each.getValue(), filler)));
      return object;
    }
    if (node.isArray()) {
      ArrayNode array = Json.array();
      node.forEach(each -> array.add(fill(each, filler)));
      return array;
    }
    return node.isTextual()
        ? TextNode.valueOf(filler.apply(new Template(node.textValue(), variables)))
        : node;
  }
}
