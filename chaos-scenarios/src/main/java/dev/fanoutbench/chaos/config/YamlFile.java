package dev.fanoutbench.chaos.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses YAML or JSON into {@link ConfigNode}s. Scalars stay text, for settings to interpret. */
public final class YamlFile {
  public static final int MAX_BYTES = 256 << 10;

  /** Limits the expanded tree, which aliases can make huge or endless even in a small file. */
  private static final int MAX_NODES = 50_000;

  private static final int MAX_DEPTH = 20;
  private static final String MERGE_KEY = "<<";

  private final String name;
  private int nodeCount;

  private YamlFile(String name) {
    this.name = name;
  }

  /** Parses a file. {@code kind} names the type of file in errors, such as "scenario". */
  public static ConfigNode open(Path path, String kind) throws IOException {
    if (!Files.exists(path) || Files.isDirectory(path)) {
      throw new BadInputException(
          path.toString(),
          Files.isDirectory(path) ? "this is a folder, not a " + kind + " file" : "no such file");
    }
    try (InputStream in = Files.newInputStream(path)) {
      return read(path.toString(), in);
    } catch (AccessDeniedException e) {
      throw new BadInputException(path.toString(), "no permission to read the file");
    }
  }

  /** Reads a file's text, in any encoding that YAML allows. */
  public static String text(Path path) throws IOException {
    try (var in = new UnicodeReader(Files.newInputStream(path))) {
      StringWriter text = new StringWriter();
      in.transferTo(text);
      return text.toString();
    }
  }

  /** Returns YAML with one document for each of these maps, lists or scalars. */
  public static String write(List<?> documents) {
    DumperOptions options = new DumperOptions();
    options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
    options.setDereferenceAliases(true);
    options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
    options.setSplitLines(false);
    return new Yaml(options).dumpAll(documents.iterator());
  }

  /** Returns a file's name without its folders and extension. */
  public static String stem(String fileName) {
    return fileName.replaceFirst(".*/", "").replaceFirst("(?<=.)\\.[^.]*$", "");
  }

  /** Parses a stream. Error messages call it {@code name}. */
  public static ConfigNode read(String name, InputStream in) throws IOException {
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new BadInputException(name, "the file is larger than " + (MAX_BYTES >> 10) + " KB");
    }
    YamlFile file = new YamlFile(name);
    LoaderOptions options = new LoaderOptions();
    // compose() does not expand aliases; node() does, and counts the values.
    options.setMaxAliasesForCollections(MAX_NODES);
    try {
      Node root = new Yaml(options).compose(new UnicodeReader(new ByteArrayInputStream(bytes)));
      if (root == null) {
        throw new BadInputException(name, "the file is empty");
      }
      return file.node(root, 0);
    } catch (MarkedYAMLException e) {
      boolean hasNoBreakSpace = new String(bytes, UTF_8).contains(":\u00a0");
      throw new BadInputException(
          file.place(e.getProblemMark()),
          "not valid YAML: "
              + Objects.toString(e.getContext(), "here")
              + ", "
              + e.getProblem()
              + (hasNoBreakSpace ? "; a colon in this file has a no-break space after it" : ""));
    } catch (YAMLException e) {
      throw new BadInputException(
          name,
          e.getCause() instanceof CharacterCodingException
              ? "the file is not UTF-8; save it as that"
              : "not valid YAML: " + e.getMessage());
    }
  }

  private ConfigNode node(Node node, int depth) {
    String place = place(node.getStartMark());
    if (++nodeCount > MAX_NODES || depth > MAX_DEPTH) {
      throw new BadInputException(
          place,
          "the file holds more than " + MAX_NODES + " values, or nests deeper than " + MAX_DEPTH);
    }
    if (node instanceof SequenceNode list) {
      return new ConfigNode.Sequence(
          place, list.getValue().stream().map(each -> node(each, depth + 1)).toList());
    }
    if (node instanceof MappingNode mapping) {
      return new ConfigNode.Mapping(place, entries(mapping, depth + 1));
    }
    ScalarNode scalar = (ScalarNode) node;
    return new ConfigNode.Text(
        place, node.getTag().equals(Tag.NULL) ? "" : scalar.getValue(), !scalar.isPlain());
  }

  private List<ConfigNode.Entry> entries(MappingNode mapping, int depth) {
    Map<String, ConfigNode.Entry> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      ConfigNode key = node(tuple.getKeyNode(), depth);
      var entry =
          new ConfigNode.Entry(
              new ConfigNode.Text(key.place(), key.text()), node(tuple.getValueNode(), depth));
      ConfigNode.Entry earlier = entries.put(entry.name(), entry);
      if (earlier != null) {
        throw key.error(
            "\""
                + SpellingSuggestions.shortened(key.text())
                + "\" is given twice, first at "
                + earlier.key().place());
      }
    }
    Optional.ofNullable(entries.remove(MERGE_KEY)).ifPresent(merge -> merge(merge, entries));
    return List.copyOf(entries.values());
  }

  /** Applies YAML's merge key. A mapping's own keys win, then the mappings listed first. */
  private static void merge(ConfigNode.Entry merge, Map<String, ConfigNode.Entry> into) {
    ConfigNode value = merge.value();
    for (ConfigNode source :
        value instanceof ConfigNode.Sequence ? value.nodes() : List.of(value)) {
      if (!(source instanceof ConfigNode.Mapping)) {
        throw merge.key().error("<< takes a mapping or a list of them, as in <<: *defaults");
      }
      source.entries().forEach(entry -> into.putIfAbsent(entry.name(), entry));
    }
  }

  private String place(Mark mark) {
    return name + ":" + (mark.getLine() + 1);
  }
}
