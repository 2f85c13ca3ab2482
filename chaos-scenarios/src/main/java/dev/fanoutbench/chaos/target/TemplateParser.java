package dev.fanoutbench.chaos.target;

import static dev.fanoutbench.infra.template.Placeholders.CLIENT;
import static dev.fanoutbench.infra.template.Placeholders.CURSOR;
import static dev.fanoutbench.infra.template.Placeholders.DIR;
import static dev.fanoutbench.infra.template.Placeholders.HOST;
import static dev.fanoutbench.infra.template.Placeholders.MAXLEN;
import static dev.fanoutbench.infra.template.Placeholders.NODE;
import static dev.fanoutbench.infra.template.Placeholders.NODE_ID;
import static dev.fanoutbench.infra.template.Placeholders.PAYLOAD;
import static dev.fanoutbench.infra.template.Placeholders.PAYLOAD_STRING;
import static dev.fanoutbench.infra.template.Placeholders.PORT;
import static dev.fanoutbench.infra.template.Placeholders.REDIS_HOST;
import static dev.fanoutbench.infra.template.Placeholders.REDIS_PORT;
import static dev.fanoutbench.infra.template.Placeholders.REDIS_URL;
import static dev.fanoutbench.infra.template.Placeholders.ROOM;
import static dev.fanoutbench.infra.template.Placeholders.SECOND_PORT;
import static dev.fanoutbench.infra.template.Placeholders.TOKEN;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.FramePattern;
import dev.fanoutbench.loadgen.protocol.JsonTemplate;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Parses the templates of one file, and collects the secrets that they take from the environment.
 */
final class TemplateParser {
  static final List<String> ENDPOINT_PLACEHOLDERS = List.of(NODE, NODE_ID, HOST, PORT);
  static final List<String> PROCESS_PLACEHOLDERS =
      concat(ENDPOINT_PLACEHOLDERS, SECOND_PORT, REDIS_URL, REDIS_HOST, REDIS_PORT, DIR, MAXLEN);
  static final String TOKEN_NEEDS_KEY =
      "{token} needs the key \"token\", as in token: {file: tokens.txt}";
  private static final List<String> ALL =
      concat(PROCESS_PLACEHOLDERS, ROOM, PAYLOAD, PAYLOAD_STRING, CURSOR);
  private static final Pattern SHELL_SYNTAX = Pattern.compile("['\"\\\\|&;<>$`*]");

  private static final Pattern JSON_NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

  private final UnaryOperator<String> environment;
  private final Set<String> secrets = new HashSet<>();
  private boolean secure;
  private boolean usesToken;

  /** {@code environment} returns a variable's value, or an empty string if it is not set. */
  TemplateParser(UnaryOperator<String> environment) {
    this.environment = environment;
  }

  static List<String> concat(List<String> placeholders, String... more) {
    return Stream.concat(placeholders.stream(), Stream.of(more)).toList();
  }

  /** Returns a node's text. Restores an unquoted <code>{port}</code>, which YAML reads as a map. */
  static String text(ConfigNode node) {
    if (!(node instanceof ConfigNode.Mapping mapping)) {
      return node instanceof ConfigNode.Text single ? single.exact() : node.text();
    }
    if (mapping.entries().size() != 1 || !mapping.entries().get(0).value().isEmpty()) {
      throw node.error("expected a text here; put it in single quotes");
    }
    return "{" + mapping.entries().get(0).key().text() + "}";
  }

  /** Parses a template, but leaves <code>${NAME}</code> for the receiving program to expand. */
  static Template withoutVariables(ConfigNode place, String text, List<String> placeholders) {
    for (String typed : Template.placeholdersIn(text)) {

      if (!placeholders.contains(typed)
          && Stream.concat(ALL.stream(), placeholders.stream().filter(TemplateParser::isCapture))
              .anyMatch(word -> SpellingSuggestions.isTypoOf(typed, word))) {
        throw place.error(whyRefused(typed, placeholders));
      }
    }
    return Template.of(text);
  }

  private static boolean isCapture(String placeholder) {
    return !ALL.contains(placeholder) && !placeholder.equals(CLIENT) && !placeholder.equals(TOKEN);
  }

  private static String whyRefused(String typed, List<String> placeholders) {
    String misplaced = "{" + typed + "} cannot be used here";
    if (placeholders.isEmpty()) {
      return misplaced;
    }
    return ALL.contains(typed)
        ? misplaced + ", only {" + String.join("}, {", placeholders) + "}"
        : SpellingSuggestions.unknown("placeholder", typed, placeholders);
  }

  static List<Template> command(ConfigNode node, List<String> placeholders) {
    if (node instanceof ConfigNode.Sequence && !node.nodes().isEmpty()) {
      return node.nodes().stream()
          .map(word -> withoutVariables(word, text(word), placeholders))
          .toList();
    }
    if (!(node instanceof ConfigNode.Text) || SHELL_SYNTAX.matcher(node.text()).find()) {
      throw node.error(
          "commands do not run in a shell: write a list, as in [node, server.js] or [sh, -c, \"...\"]");
    }
    return Stream.of(node.text().split("\\s+", -1))
        .map(word -> withoutVariables(node, word, placeholders))
        .toList();
  }

  /** Parses a text to search frames for. It is not filled in, so variables are rejected. */
  static String literal(ConfigNode node, String... placeholders) {
    String text = withoutVariables(node, text(node), List.of(placeholders)).text();
    if (!Template.variablesIn(text).isEmpty()) {
      throw node.error("a variable cannot be used here");
    }
    return text;
  }

  /** Parses a template, and strips its leading and trailing white space. */
  Template read(ConfigNode node, List<String> placeholders) {
    Template exact = frame(node, placeholders);
    return new Template(exact.text().strip(), exact.variables());
  }

  Template frame(ConfigNode node, List<String> placeholders) {
    String text = withoutVariables(node, text(node), placeholders).text();
    usesToken |= Template.of(text).uses(TOKEN);
    Map<String, String> variables = new HashMap<>();
    for (String name : Template.variablesIn(text)) {
      String value = environment.apply(name).strip();
      if (value.isEmpty()) {
        throw node.error("the environment variable " + name + " is empty or not set");
      }
      variables.put(name, value);
      secrets.add(value);
    }
    return new Template(text, variables);
  }

  /** Parses a value as JSON whose strings are templates. Unquoted numbers and booleans stay so. */
  JsonTemplate json(ConfigNode node, List<String> placeholders) {
    Map<String, String> variables = new HashMap<>();
    return new JsonTemplate(toJson(node, placeholders, variables), variables);
  }

  private JsonNode toJson(
      ConfigNode node, List<String> placeholders, Map<String, String> variables) {
    if (node instanceof ConfigNode.Sequence) {
      ArrayNode array = JsonNodeFactory.instance.arrayNode();
      node.nodes().forEach(each -> array.add(toJson(each, placeholders, variables)));
      return array;
    }
    if (node instanceof ConfigNode.Mapping && !isUnquotedPlaceholder(node, placeholders)) {
      ObjectNode object = JsonNodeFactory.instance.objectNode();
      node.entries()
          .forEach(
              entry ->
                  object.set(entry.key().text(), toJson(entry.value(), placeholders, variables)));
      return object;
    }
    if (node instanceof ConfigNode.Text scalar && !scalar.quoted()) {
      if (scalar.isEmpty()) {
        return JsonNodeFactory.instance.nullNode();
      }
      if (scalar.text().matches("(?i)true|false")) {
        return JsonNodeFactory.instance.booleanNode(Boolean.parseBoolean(scalar.text()));
      }
      if (JSON_NUMBER.matcher(scalar.text()).matches()) {
        return DecimalNode.valueOf(new BigDecimal(scalar.text()));
      }
    }
    Template string = frame(node, placeholders);
    variables.putAll(string.variables());
    return TextNode.valueOf(string.text());
  }

  /** Whether YAML has read an unquoted <code>{room}</code> as this mapping. */
  static boolean isUnquotedPlaceholder(ConfigNode node, List<String> placeholders) {
    return node instanceof ConfigNode.Mapping
        && node.entries().size() == 1
        && node.entries().get(0).value().isEmpty()
        && placeholders.contains(node.entries().get(0).key().text());
  }

  /** Parses a text to search frames for. A placeholder that is not known captures a value. */
  FramePattern pattern(ConfigNode node, List<String> known) {
    Set<String> captures = new HashSet<>(Template.placeholdersIn(text(node)));
    captures.removeIf(name -> known.contains(name) || !isCapture(name));
    Template pattern = frame(node, concat(known, captures.toArray(String[]::new)));
    if (captures.stream().anyMatch(name -> pattern.text().equals("{" + name + "}"))) {
      throw node.error("write the text around the value too, as in '\"session\":\"{session}\"'");
    }
    return new FramePattern(pattern, captures);
  }

  /** Parses a URL template. {@code schemes} are the schemes without TLS; empty allows any. */
  Template url(ConfigNode node, List<String> schemes, List<String> placeholders) {
    Template url = read(node, placeholders).asUrl();
    for (String typed : Template.placeholdersIn(url.text())) {
      if (!placeholders.contains(typed)) {
        throw node.error(
            typed.equals(TOKEN) && placeholders.contains(CLIENT)
                ? TOKEN_NEEDS_KEY
                : SpellingSuggestions.unknown("placeholder", typed, placeholders));
      }
    }
    String sample =
        url.fill(
            Map.of(HOST, "127.0.0.1"),
            placeholders.stream()
                .filter(word -> !word.equals(HOST))
                .collect(toMap(word -> word, word -> "1")));
    URI parsed;
    try {
      parsed = new URI(sample);
    } catch (URISyntaxException e) {
      throw node.error("this is not a valid URL: " + e.getReason().toLowerCase(Locale.ROOT));
    }
    String scheme = schemes.isEmpty() ? "ws" : schemes.get(0);
    String allowed = schemes.isEmpty() ? ".+" : "(?i)(" + String.join("|", schemes) + ")s?";
    if (!requireNonNullElse(parsed.getScheme(), "").matches(allowed)
        || parsed.getHost() == null
        || parsed.getPort() > Character.MAX_VALUE) {
      throw node.error(
          "expected a URL such as %s://host:port/path, or %ss://".formatted(scheme, scheme));
    }
    if (parsed.getRawUserInfo() != null) {
      throw node.error("a URL cannot carry a password; send an Authorization header");
    }
    secure |= NodeEndpoint.isSecure(parsed);
    return url;
  }

  /** Parses the variables of a process's environment. */
  Map<String, Template> env(Optional<ConfigNode> mapping, List<String> placeholders) {
    Map<String, Template> env = new LinkedHashMap<>();
    for (ConfigNode.Entry entry : mapping.map(ConfigNode::entries).orElse(List.of())) {
      if (!entry.key().text().matches("[A-Za-z_][\\w.]*")) {
        throw entry.key().error("this is not a valid name for an environment variable");
      }
      env.put(entry.key().text(), read(entry.value(), placeholders));
    }
    return env;
  }

  /** Parses headers. {@code reserved} matches the names that the client sets itself. */
  Map<String, Template> headers(
      Optional<ConfigNode> mapping, String reserved, List<String> placeholders) {
    Map<String, Template> headers = new LinkedHashMap<>();
    for (ConfigNode.Entry entry : mapping.map(ConfigNode::entries).orElse(List.of())) {
      String name = entry.key().text();
      if (!name.matches("[\\w.-]+") || name.matches("(?i)" + reserved)) {
        throw entry.key().error("this header cannot be set");
      }
      headers.put(name, headerValue(entry.value(), placeholders));
    }
    return headers;
  }

  Template headerValue(ConfigNode node, List<String> placeholders) {
    Template value = read(node, placeholders);
    if (!value.fill().matches("[\\t -~]+")) {
      throw node.error("a header's value must be one line of ASCII");
    }
    return value;
  }

  /** Treats a text as a secret, although no variable holds it. */
  void addSecret(String value) {
    secrets.add(value);
  }

  /** Returns a masker for the values of all variables read so far. */
  SecretMasker secrets() {
    return new SecretMasker(secrets);
  }

  /** Whether any template read so far uses a client's token. */
  boolean usesToken() {
    return usesToken;
  }

  /** Whether any URL read so far uses TLS. */
  boolean needsTls() {
    return secure;
  }
}
