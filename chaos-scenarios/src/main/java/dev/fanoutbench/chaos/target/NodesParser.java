package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.testbed.external.TargetNodes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Parses the part of a target file that says how to start or reach the nodes. */
final class NodesParser {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final List<String> SIGNALS =
      List.of("term", "int", "quit", "hup", "usr1", "usr2", "winch");

  private NodesParser() {}

  static TargetNodes read(
      MappingFields fields, Path folder, TemplateParser templates, List<String> schemes)
      throws IOException {
    Optional<ConfigNode> urls = fields.find("urls");
    if (urls.isPresent()) {
      fields.reject(
          "is for a server that the harness starts, and cannot go with urls",
          "command",
          "env",
          "files",
          "stop-signal",
          "subscribe");
      return running(fields, urls.get(), templates, schemes);
    }
    ConfigNode command =
        fields.require(
            "command", "[node, server.js, \"{port}\"]; or give the urls of running servers");
    fields.reject(
        "needs urls; a server started by \"command\" is stopped with signals",
        "kill",
        "stop",
        "start");
    return started(fields, command, folder, templates, schemes);
  }

  private static TargetNodes.Started started(
      MappingFields fields,
      ConfigNode command,
      Path folder,
      TemplateParser templates,
      List<String> schemes)
      throws IOException {
    Map<String, Template> env =
        templates.env(fields.find("env"), TemplateParser.PROCESS_PLACEHOLDERS);
    ConfigNode subscribe = fields.require("subscribe", "ws://127.0.0.1:{port}/rooms/{room}");
    var started =
        new TargetNodes.Started(
            TemplateParser.command(command, TemplateParser.PROCESS_PLACEHOLDERS),
            env,
            files(fields, folder),
            fields.find("stop-signal").map(NodesParser::signal).orElse("TERM"),
            templates.url(
                subscribe,
                schemes,
                ClientParser.placeholders(fields, TemplateParser.PROCESS_PLACEHOLDERS)));
    // On a fixed port, nodes would collide, and clients might measure whatever else listens there.
    if (!started.uses(Placeholders.PORT)) {
      throw command.error("each node needs a port of its own: put {port} in command, env or files");
    }
    if (!started.subscribe().uses(Placeholders.PORT)
        && !started.subscribe().uses(Placeholders.SECOND_PORT)) {
      throw subscribe.error(
          "subscribe must lead to the node, as in ws://127.0.0.1:{port}/rooms/{room}");
    }
    return started;
  }

  private static Map<String, Template> files(MappingFields fields, Path folder) throws IOException {
    Map<String, Template> files = new LinkedHashMap<>();
    for (ConfigNode node : fields.find("files").map(ConfigNode::nodes).orElse(List.of())) {
      Path file = folder.resolve(node.text());
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
        throw node.error("there is no file " + file + " of up to 1 MB");
      }
      String text;
      try {
        text = Files.readString(file);
      } catch (IOException e) {
        throw node.error(file + " cannot be read as UTF-8");
      }
      if (files.put(
              file.getFileName().toString(),
              TemplateParser.withoutVariables(node, text, TemplateParser.PROCESS_PLACEHOLDERS))
          != null) {
        throw node.error("two files have the name " + file.getFileName());
      }
    }
    return files;
  }

  private static String signal(ConfigNode node) {
    String name = EnumNames.normalize(node.text()).replaceFirst("^sig", "");
    if (!SIGNALS.contains(name)) {
      throw node.error(SpellingSuggestions.unknown("signal", node.text(), SIGNALS));
    }
    return name.toUpperCase(Locale.ROOT);
  }

  private static TargetNodes.Running running(
      MappingFields fields, ConfigNode urls, TemplateParser templates, List<String> schemes) {
    if (urls.nodes().isEmpty() || urls.nodes().size() > TopLevelSection.MAX_NODES) {
      throw urls.error("urls takes 1 to " + TopLevelSection.MAX_NODES + " URLs");
    }
    Function<String, List<Template>> command =
        key ->
            fields
                .find(key)
                .map(node -> TemplateParser.command(node, TemplateParser.ENDPOINT_PLACEHOLDERS))
                .orElse(List.of());
    var running =
        new TargetNodes.Running(
            urls.nodes().stream()
                .map(
                    node ->
                        templates.url(node, schemes, ClientParser.placeholders(fields, List.of())))
                .toList(),
            command.apply("kill"),
            command.apply("stop"),
            command.apply("start"),
            false);
    if (running.kill().isEmpty() && running.stop().isEmpty()) {
      fields.reject("needs \"stop\" or \"kill\"", "start");
    }
    return running;
  }
}
