package dev.fanoutbench.chaos.target;

import static dev.fanoutbench.testbed.protocol.Words.CURSOR;
import static dev.fanoutbench.testbed.protocol.Words.DIR;
import static dev.fanoutbench.testbed.protocol.Words.HOST;
import static dev.fanoutbench.testbed.protocol.Words.MAXLEN;
import static dev.fanoutbench.testbed.protocol.Words.NODE;
import static dev.fanoutbench.testbed.protocol.Words.NODE_ID;
import static dev.fanoutbench.testbed.protocol.Words.PAYLOAD;
import static dev.fanoutbench.testbed.protocol.Words.PAYLOAD_STRING;
import static dev.fanoutbench.testbed.protocol.Words.PORT;
import static dev.fanoutbench.testbed.protocol.Words.REDIS_HOST;
import static dev.fanoutbench.testbed.protocol.Words.REDIS_PORT;
import static dev.fanoutbench.testbed.protocol.Words.REDIS_URL;
import static dev.fanoutbench.testbed.protocol.Words.ROOM;
import static dev.fanoutbench.testbed.protocol.Words.SECOND_PORT;
import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Template;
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
 * Reads the templates of one file, and remembers the secrets that they take from the environment.
 */
final class Templates {
  static final List<String> OF_A_PLACE = List.of(NODE, NODE_ID, HOST, PORT);
  static final List<String> OF_A_PROCESS =
      and(OF_A_PLACE, SECOND_PORT, REDIS_URL, REDIS_HOST, REDIS_PORT, DIR, MAXLEN);
  private static final List<String> ALL = and(OF_A_PROCESS, ROOM, PAYLOAD, PAYLOAD_STRING, CURSOR);
  private static final Pattern SHELL_SYNTAX = Pattern.compile("['\"\\\\|&;<>$`*]");

  private final UnaryOperator<String> environment;
  private final Set<String> secrets = new HashSet<>();
  private boolean secure;

  /** {@code environment} gives the value of a variable, which is empty if it is not set. */
  Templates(UnaryOperator<String> environment) {
    this.environment = environment;
  }

  static List<String> and(List<String> words, String... more) {
    return Stream.concat(words.stream(), Stream.of(more)).toList();
  }

  /** Without quotes, YAML takes <code>{port}</code> for a mapping. */
  static String text(Item item) {
    if (!(item instanceof Item.Mapping mapping)) {
      return item instanceof Item.Text single ? single.exact() : item.text();
    }
    if (mapping.entries().size() != 1 || !mapping.entries().get(0).value().isEmpty()) {
      throw item.error("expected a text here; put it in single quotes");
    }
    return "{" + mapping.entries().get(0).key().text() + "}";
  }

  /** Leaves <code>${NAME}</code> to the program that gets the text. */
  static Template withoutVariables(Item place, String text, List<String> words) {
    for (String typed : Template.placeholdersIn(text)) {
      if (!words.contains(typed) && ALL.stream().anyMatch(word -> Spelling.isSlip(typed, word))) {
        throw place.error(whyRefused(typed, words));
      }
    }
    return Template.of(text);
  }

  private static String whyRefused(String typed, List<String> words) {
    String misplaced = "{" + typed + "} cannot be used here";
    if (words.isEmpty()) {
      return misplaced;
    }
    return ALL.contains(typed)
        ? misplaced + ", only {" + String.join("}, {", words) + "}"
        : Spelling.unknown("placeholder", typed, words);
  }

  static List<Template> command(Item item, List<String> words) {
    if (item instanceof Item.Sequence && !item.items().isEmpty()) {
      return item.items().stream().map(word -> withoutVariables(word, text(word), words)).toList();
    }
    if (!(item instanceof Item.Text) || SHELL_SYNTAX.matcher(item.text()).find()) {
      throw item.error(
          "no shell runs a command: write a list, as in [node, server.js] or [sh, -c, \"...\"]");
    }
    return Stream.of(item.text().split("\\s+", -1))
        .map(word -> withoutVariables(item, word, words))
        .toList();
  }

  /** A text to look for in frames, in which nothing is filled in. */
  static String literal(Item item, String... words) {
    String text = withoutVariables(item, text(item), List.of(words)).text();
    if (!Template.variablesIn(text).isEmpty()) {
      throw item.error("a variable cannot be used here");
    }
    return text;
  }

  /** White space at its ends does not count. */
  Template read(Item item, List<String> words) {
    Template exact = frame(item, words);
    return new Template(exact.text().strip(), exact.variables());
  }

  Template frame(Item item, List<String> words) {
    String text = withoutVariables(item, text(item), words).text();
    Map<String, String> variables = new HashMap<>();
    for (String name : Template.variablesIn(text)) {
      String value = environment.apply(name).strip();
      if (value.isEmpty()) {
        throw item.error("the environment variable " + name + " is empty or not set");
      }
      variables.put(name, value);
      secrets.add(value);
    }
    return new Template(text, variables);
  }

  /** {@code scheme} is the one without TLS. */
  Template url(Item item, String scheme, List<String> words) {
    Template url = read(item, words).asUrl();
    for (String typed : Template.placeholdersIn(url.text())) {
      if (!words.contains(typed)) {
        throw item.error(Spelling.unknown("placeholder", typed, words));
      }
    }
    String sample =
        url.fill(
            Map.of(HOST, "127.0.0.1"),
            words.stream()
                .filter(word -> !word.equals(HOST))
                .collect(toMap(word -> word, word -> "1")));
    URI parsed;
    try {
      parsed = new URI(sample);
    } catch (URISyntaxException e) {
      throw item.error("this is no URL: " + e.getReason().toLowerCase(Locale.ROOT));
    }
    if (!String.valueOf(parsed.getScheme()).matches("(?i)" + scheme + "s?")
        || parsed.getHost() == null
        || parsed.getPort() > Character.MAX_VALUE) {
      throw item.error(
          "expected a URL such as %s://host:port/path, or %ss://".formatted(scheme, scheme));
    }
    if (parsed.getRawUserInfo() != null) {
      throw item.error("a URL cannot carry a password; send an Authorization header");
    }
    secure |= Endpoint.isSecure(parsed);
    return url;
  }

  /** {@code reserved} matches the names that the client sets itself. */
  Map<String, Template> headers(Optional<Item> mapping, String reserved, List<String> words) {
    Map<String, Template> headers = new LinkedHashMap<>();
    for (Item.Entry entry : mapping.map(Item::entries).orElse(List.of())) {
      String name = entry.key().text();
      if (!name.matches("[\\w.-]+") || name.matches("(?i)" + reserved)) {
        throw entry.key().error("this header cannot be set");
      }
      headers.put(name, headerValue(entry.value(), words));
    }
    return headers;
  }

  Template headerValue(Item item, List<String> words) {
    Template value = read(item, words);
    if (!value.fill().matches("[\\t -~]+")) {
      throw item.error("a header's value must be one line of ASCII");
    }
    return value;
  }

  /** Of all that was read so far. */
  Secrets secrets() {
    return new Secrets(secrets);
  }

  /** Whether any URL so far uses TLS. */
  boolean needsTls() {
    return secure;
  }
}
