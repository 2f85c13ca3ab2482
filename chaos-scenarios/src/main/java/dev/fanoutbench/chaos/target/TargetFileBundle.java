package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.YamlFile;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.TokenSource;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A target file packaged for shards on other machines. Its variables need not be set locally.
 *
 * @param files the content of each file that a shard needs, by path from the target file's folder
 * @param variables the environment variables that a shard needs
 */
public record TargetFileBundle(
    TargetSpec target, SortedMap<String, String> files, SortedSet<String> variables) {
  public static final String FILE_NAME = "target.yaml";

  /** The substitute for an unset variable. It is valid in a host name, port, path and header. */
  private static final String DUMMY_VALUE = "1";

  /** Matches a name that suggests a secret, followed by a value without a variable. */
  private static final Pattern LITERAL_SECRET =
      Pattern.compile(
          "(?i)(authorization|cookie|token|secret|passw(or)?d|jwt|api[-_]?key)\"?\\s*[:=][^$&,]+($|[&,])");

  public static TargetFileBundle open(Path path, Map<String, String> environment)
      throws IOException {
    ConfigNode root = YamlFile.open(path, "target");
    if (!Files.isRegularFile(path)) {
      throw new BadInputException(
          path.toString(), "collect reads the target too, so it must be a file, and not a pipe");
    }
    SortedSet<String> variables = new TreeSet<>();
    TargetSpec target;
    try {
      target =
          TargetFile.read(
              path,
              root,
              name -> {
                variables.add(name);
                return environment.getOrDefault(name, DUMMY_VALUE);
              });
    } catch (BadInputException e) {
      throw environment.keySet().containsAll(variables)
          ? e
          : new IllegalArgumentException(
              e.getMessage() + " (a variable that starts a URL must be set here too)", e);
    }
    if (!(target.nodes() instanceof TargetNodes.Running running)) {
      throw root.error(
          "pods can only test servers that are running: give their urls in place of a command");
    }
    if (target.clientConfig().program().isPresent()) {
      throw root.error(
          "pods cannot run a client program; leave \"client\" out, or run without pods");
    }
    if (target.clientConfig().tokens().filter(TokenSource.Listed.class::isInstance).isPresent()) {
      throw root.error(
          "the manifest would show the tokens of the file; for pods, sign them with a secret");
    }
    rejectLiteralSecrets("", root);
    return new TargetFileBundle(
        target.withNodes(
            new TargetNodes.Running(
                running.urls(), running.kill(), running.stop(), running.start(), true)),
        files(target, root),
        variables);
  }

  /** Throws if a variable that the coordinator itself needs is missing from {@code set}. */
  public void requireCoordinatorVariables(Set<String> set) {
    var running = (TargetNodes.Running) target.nodes();
    boolean namesNodes =
        Stream.of(running.kill(), running.stop(), running.start(), target.ready().stream().toList())
            .flatMap(List::stream)
            .anyMatch(word -> word.uses(Placeholders.HOST) || word.uses(Placeholders.PORT));
    Stream.of(
            target.ready().stream().map(Template::text),
            target
                .publishConfig()
                .to()
                .filter(key -> target.publishConfig().kind() == PublisherKind.STREAM)
                .stream()
                .map(Template::text),
            running.urls().stream()
                .filter(url -> namesNodes)
                .map(url -> url.text().replaceFirst("(?<![:/])[/?].*", "")))
        .flatMap(texts -> texts.flatMap(text -> Template.variablesIn(text).stream()))
        .filter(name -> !set.contains(name))
        .findFirst()
        .ifPresent(
            name -> {
              throw new BadInputException(
                  target.name(),
                  "the variable " + name + " must be set here, as it is in the pods");
            });
  }

  private static void rejectLiteralSecrets(String key, ConfigNode node) {
    if (node instanceof ConfigNode.Mapping) {
      node.entries().forEach(entry -> rejectLiteralSecrets(entry.key().text(), entry.value()));
    } else if (node instanceof ConfigNode.Sequence) {
      node.nodes().forEach(each -> rejectLiteralSecrets(key, each));
    } else if (LITERAL_SECRET
        .matcher(key + ":" + TemplateParser.text(node).replace("{token}", "${token}"))
        .find()) {
      throw node.error(
          "the manifest would show this secret; write a variable such as ${TOKEN} in its place");
    }
  }

  private static SortedMap<String, String> files(TargetSpec target, ConfigNode root)
      throws IOException {
    SortedMap<String, String> files =
        new TreeMap<>(Map.of(FILE_NAME, YamlFile.text(target.file())));
    Optional<ConfigNode> ca = root.find("ca");
    if (ca.isPresent()) {
      Path relative = Path.of(ca.get().text()).normalize();
      if (relative.isAbsolute() || relative.toString().startsWith("..")) {
        throw ca.get().error("for pods, ca must be a path within the target file's folder");
      }
      String text = YamlFile.text(target.folder().resolve(relative));
      if (text.contains("PRIVATE KEY")) {
        throw ca.get()
            .error(
                "the manifest would show the private key in this file; keep only the certificates in it");
      }
      files.put(relative.toString(), text);
    }
    return files;
  }
}
