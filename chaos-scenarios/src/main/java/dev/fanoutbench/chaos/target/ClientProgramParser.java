package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import java.nio.file.Path;
import java.util.List;

/** Parses a target file's {@code client}, the user's own program that holds the clients. */
final class ClientProgramParser {
  private ClientProgramParser() {}

  static ClientProgram read(
      ConfigNode node,
      MappingFields file,
      Path folder,
      TemplateParser templates,
      PublisherKind via) {
    MappingFields fields = MappingFields.of(node, List.of("command", "env"));
    file.reject(
        "is up to the client program, and cannot go with \"client\"", "compression", "resume");
    if (via != PublisherKind.SOCKET) {
      file.reject(
          "is for the harness's own clients, and cannot go with \"client\"",
          TemplateParser.concat(ProtocolParser.keysUnder(""), "protocol", "headers", "subprotocol")
              .toArray(String[]::new));
    }
    return new ClientProgram(
        TemplateParser.command(fields.require("command", "[node, client.js]"), List.of()),
        folder,
        templates.env(fields.find("env"), List.of()));
  }
}
