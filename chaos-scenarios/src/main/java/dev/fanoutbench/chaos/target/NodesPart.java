package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The part of a target file that says where nodes come from. */
final class NodesPart {
  private static final int MAX_FILE_BYTES = 1 << 20;
  private static final List<String> SIGNALS =
      List.of("term", "int", "quit", "hup", "usr1", "usr2", "winch");

  private NodesPart() {}

  static Target.Nodes read(Fields fields, Path folder, Templates templates) throws IOException {
    Optional<Item> urls = fields.find("urls");
    if (urls.isPresent()) {
      fields.refuse(
          "is for a server that the harness starts, and cannot go with urls",
          "command",
          "env",
          "files",
          "stop-signal",
          "subscribe");
      return running(fields, urls.get(), templates);
    }
    Item command =
        fields.require(
            "command", "[node, server.js, \"{port}\"]; or give the urls of running servers");
    fields.refuse("goes with urls; a command is ended by signals", "kill", "stop", "start");
    return started(fields, command, folder, templates);
  }

  private static Target.Started started(
      Fields fields, Item command, Path folder, Templates templates) throws IOException {
    Map<String, Template> env = new LinkedHashMap<>();
    for (Item.Entry entry : fields.find("env").map(Item::entries).orElse(List.of())) {
      if (!entry.key().text().matches("[A-Za-z_][\\w.]*")) {
        throw entry.key().error("this is no name for an environment variable");
      }
      env.put(entry.key().text(), templates.read(entry.value(), Templates.OF_A_PROCESS));
    }
    Item subscribe = fields.require("subscribe", "ws://127.0.0.1:{port}/rooms/{room}");
    var started =
        new Target.Started(
            Templates.command(command, Templates.OF_A_PROCESS),
            env,
            files(fields, folder),
            fields.find("stop-signal").map(NodesPart::signal).orElse("TERM"),
            templates.url(subscribe, "ws", Templates.and(Templates.OF_A_PROCESS, Words.ROOM)));
    // On a fixed port, nodes would collide, and clients might measure whatever else listens there.
    if (!started.uses(Words.PORT)) {
      throw command.error("each node needs a port of its own: put {port} in command, env or files");
    }
    if (!started.subscribe().uses(Words.PORT) && !started.subscribe().uses(Words.SECOND_PORT)) {
      throw subscribe.error(
          "subscribe must lead to the node, as in ws://127.0.0.1:{port}/rooms/{room}");
    }
    return started;
  }

  private static Map<String, Template> files(Fields fields, Path folder) throws IOException {
    Map<String, Template> files = new LinkedHashMap<>();
    for (Item item : fields.find("files").map(Item::items).orElse(List.of())) {
      Path file = folder.resolve(item.text());
      if (!Files.isRegularFile(file) || Files.size(file) > MAX_FILE_BYTES) {
        throw item.error("there is no file " + file + " of up to 1 MB");
      }
      String text;
      try {
        text = Files.readString(file);
      } catch (IOException e) {
        throw item.error(file + " cannot be read as UTF-8");
      }
      if (files.put(
              file.getFileName().toString(),
              Templates.withoutVariables(item, text, Templates.OF_A_PROCESS))
          != null) {
        throw item.error("two files have the name " + file.getFileName());
      }
    }
    return files;
  }

  private static String signal(Item item) {
    String name = Names.normal(item.text()).replaceFirst("^sig", "");
    if (!SIGNALS.contains(name)) {
      throw item.error(Spelling.unknown("signal", item.text(), SIGNALS));
    }
    return name.toUpperCase(Locale.ROOT);
  }

  private static Target.Running running(Fields fields, Item urls, Templates templates) {
    if (urls.items().isEmpty() || urls.items().size() > TopSection.MAX_NODES) {
      throw urls.error("urls takes 1 to " + TopSection.MAX_NODES + " URLs");
    }
    Function<String, List<Template>> command =
        key ->
            fields
                .find(key)
                .map(item -> Templates.command(item, Templates.OF_A_PLACE))
                .orElse(List.of());
    var running =
        new Target.Running(
            urls.items().stream()
                .map(item -> templates.url(item, "ws", List.of(Words.ROOM)))
                .toList(),
            command.apply("kill"),
            command.apply("stop"),
            command.apply("start"),
            false);
    if (running.kill().isEmpty() && running.stop().isEmpty()) {
      fields.refuse("needs \"stop\" or \"kill\"", "start");
    }
    return running;
  }
}
