package dev.fanoutbench.chaos.target;

import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.SpellingSuggestions;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.CursorPattern;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.protocol.PlainProtocol;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.SocketIoProtocol;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.TlsTrust;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** Parses the part of a target file that says how clients subscribe and resume. */
final class ClientParser {
  private static final String SUBPROTOCOL = "Sec-WebSocket-Protocol";
  private static final String RESERVED =
      "upgrade|connection|sec-websocket-(key|version|extensions)";

  /** The value of {@code protocol}. */
  enum ProtocolName {
    PLAIN,
    FANOUT_BENCH,
    SOCKET_IO,
    NCHAN
  }

  private ClientParser() {}

  static ProtocolName protocol(MappingFields fields) {
    List<String> names = List.of("plain", "fanout-bench", "socket.io", "nchan");
    return fields
        .find("protocol")
        .map(
            node ->
                switch (EnumNames.normalize(node.text())) {
                  case "plain" -> ProtocolName.PLAIN;
                  case "fanout-bench" -> ProtocolName.FANOUT_BENCH;
                  case "socket.io", "socket-io", "socketio" -> ProtocolName.SOCKET_IO;
                  case "nchan" -> ProtocolName.NCHAN;
                  default ->
                      throw node.error(SpellingSuggestions.unknown("protocol", node.text(), names));
                })
        .orElse(ProtocolName.PLAIN);
  }

  /** Parses the client's settings. Call it last: it collects all templates' secrets and TLS use. */
  static ClientConfig read(
      MappingFields fields, Path folder, TemplateParser templates, List<String> placeholders) {
    ProtocolName kind = protocol(fields);
    if (kind != ProtocolName.PLAIN) {
      fields.reject("goes with \"protocol: plain\"; the others have their own", "resume");
    }
    if (kind != ProtocolName.SOCKET_IO) {
      fields.reject("goes with \"protocol: socket.io\"", "auth");
    }
    Protocol protocol =
        switch (kind) {
          case PLAIN ->
              fields
                  .find("resume")
                  .map(node -> plain(node, templates, placeholders))
                  .orElse(new PlainProtocol(Optional.empty(), Optional.empty()));
          case FANOUT_BENCH -> new FanoutProtocol(false);
          case SOCKET_IO -> new SocketIoProtocol(auth(fields, templates));
          case NCHAN -> PlainProtocol.NCHAN;
        };
    Map<String, Template> headers =
        templates.headers(fields.find("headers"), RESERVED, placeholders);
    fields
        .find("subprotocol")
        .map(node -> templates.headerValue(node, placeholders))
        .or(
            () ->
                Optional.of(Template.of(PlainProtocol.NCHAN_SUBPROTOCOL))
                    .filter(name -> kind == ProtocolName.NCHAN))
        .ifPresent(name -> headers.put(SUBPROTOCOL, name));
    Optional<Template> join = fields.find("join").map(node -> templates.frame(node, placeholders));
    if (!templates.needsTls()) {
      fields.reject("is for wss:// and https://, which this file does not use", "ca");
    }
    Optional<SSLContext> tls =
        templates.needsTls() ? Optional.of(tls(fields, folder)) : Optional.empty();
    return new ClientConfig(protocol, headers, join, tls, templates.secrets());
  }

  private static Map<String, Template> auth(MappingFields fields, TemplateParser templates) {
    return fields.find("auth").map(ConfigNode::entries).orElse(List.of()).stream()
        .collect(
            toMap(entry -> entry.key().text(), entry -> templates.read(entry.value(), List.of())));
  }

  private static PlainProtocol plain(
      ConfigNode resume, TemplateParser templates, List<String> placeholders) {
    MappingFields fields = MappingFields.of(resume, List.of("cursor", "query", "frame", "gap"));
    Optional<BytePattern> gap =
        fields.find("gap").map(node -> new BytePattern(TemplateParser.literal(node)));
    Optional<String> query =
        fields.find("query", ValueTypes.text("[\\w.-]+", "the name of a parameter, such as after"));
    Optional<Template> frame =
        fields
            .find("frame")
            .map(
                node ->
                    templates.frame(
                        node, TemplateParser.concat(placeholders, Placeholders.CURSOR)));
    if (query.isEmpty() && frame.isEmpty()) {
      fields.reject(
          "needs \"query\" or \"frame\", which says how the client sends the cursor back",
          "cursor");
      return new PlainProtocol(Optional.empty(), gap);
    }
    if (frame.filter(template -> !template.uses(Placeholders.CURSOR)).isPresent()) {
      fields.reject("must hold {cursor}", "frame");
    }
    ConfigNode cursor = fields.require("cursor", "'\"id\":\"{cursor}\"'");
    try {
      return new PlainProtocol(
          Optional.of(
              new PlainProtocol.Resume(
                  new CursorPattern(TemplateParser.literal(cursor, Placeholders.CURSOR)),
                  query,
                  frame)),
          gap);
    } catch (BadInputException located) {
      throw located;
    } catch (IllegalArgumentException e) {
      throw cursor.error(String.valueOf(e.getMessage()));
    }
  }

  private static SSLContext tls(MappingFields fields, Path folder) {
    Optional<ConfigNode> ca = fields.find("ca");
    String pemFile = ca.map(node -> folder.resolve(node.text()).toString()).orElse(null);
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, TlsTrust.of(pemFile).getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw ca.orElse(fields.mapping()).error(String.valueOf(e.getMessage()));
    }
  }
}
