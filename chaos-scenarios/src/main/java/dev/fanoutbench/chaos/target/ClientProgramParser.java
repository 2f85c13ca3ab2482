package dev.fanoutbench.chaos.target;

import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Parses a target file's {@code client}, the user's own program that holds the clients. */
final class ClientProgramParser {
  private static final Set<String> OF_ONE_NODE =
      Set.of(Placeholders.NODE, Placeholders.NODE_ID, Placeholders.DIR);
  private static final String TLS_SCHEMES = "(?i)(ws|http|mqtt|amqp|stomp|grpc)s|(.*\\+)?(ssl|tls)";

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
        templates.env(fields.find("env"), List.of()),
        isProxied(file, templates));
  }

  /**
   * Returns whether clients go through the proxy, and rejects URLs that no one address can serve.
   */
  private static boolean isProxied(MappingFields file, TemplateParser templates) {
    Optional<ConfigNode> urls = file.find("urls");
    if (urls.isEmpty()) {
      ConfigNode subscribe = file.find("subscribe").orElseThrow();
      for (String placeholder : Template.placeholdersIn(TemplateParser.text(subscribe))) {
        if (OF_ONE_NODE.contains(placeholder)) {
          throw subscribe.error(
              "{" + placeholder + "} cannot go with \"client\", which gets one URL for all nodes");
        }
      }
      return true;
    }
    List<String> placeholders = ClientParser.placeholders(file, List.of());
    Map<String, String> samples = placeholders.stream().collect(toMap(name -> name, name -> "1"));
    List<ConfigNode> nodes = urls.get().nodes();
    Set<String> withoutAddresses = new HashSet<>();
    for (ConfigNode node : nodes) {
      String text = templates.url(node, List.of(), placeholders).fill(samples);
      URI url = URI.create(text);
      boolean isLocal = url.getHost().matches("(?i)localhost|127\\.0\\.0\\.1");
      // The proxy's address would be the wrong name for a certificate or a virtual host.
      if (!isLocal && nodes.size() == 1) {
        return false;
      }
      if (!isLocal && url.getScheme().matches(TLS_SCHEMES)) {
        throw node.error(
            "a client program reaches several nodes at 127.0.0.1, for which this host has no certificate; give one URL, such as the load balancer's");
      }
      if (url.getPort() < 0 && !url.getScheme().matches("(?i)(ws|http)s?")) {
        throw node.error("the harness does not know this scheme's port; write it in the URL");
      }
      withoutAddresses.add(text.replaceFirst("://[^/?#]*", ""));
      if (withoutAddresses.size() > 1) {
        throw node.error(
            "a client program gets one URL for all nodes, so urls may differ only in host and port");
      }
    }
    return true;
  }
}
