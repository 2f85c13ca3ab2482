package dev.fanoutbench.chaos.target;

import dev.fanoutbench.chaos.config.ConfigNode;
import dev.fanoutbench.chaos.config.ValueTypes;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.ClientProgram;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.protocol.Protocol;
import dev.fanoutbench.loadgen.protocol.TokenSource;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.support.TlsTrust;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** Parses the part of a target file that says how clients subscribe and resume. */
final class ClientParser {
  private static final String RESERVED =
      "upgrade|connection|sec-websocket-(key|version|extensions)";

  private ClientParser() {}

  /** Returns a node's placeholders, and those that differ from client to client. */
  static List<String> placeholders(MappingFields fields, List<String> ofNode) {
    List<String> all = TemplateParser.concat(ofNode, Placeholders.ROOM, Placeholders.CLIENT);
    return fields.find("token").isPresent() ? TemplateParser.concat(all, Placeholders.TOKEN) : all;
  }

  /** Parses the client's settings. Call it last: it collects all templates' secrets and TLS use. */
  static ClientConfig read(
      MappingFields fields,
      Path folder,
      TemplateParser templates,
      List<String> placeholders,
      PublisherKind via) {
    ProtocolParser parser = new ProtocolParser(fields, templates, placeholders, via);
    Protocol protocol = parser.read();
    Map<String, Template> headers =
        templates.headers(fields.find("headers"), RESERVED, placeholders);
    fields
        .find("subprotocol")
        .ifPresent(
            node ->
                headers.put(ConnectOptions.SUBPROTOCOL, templates.headerValue(node, placeholders)));
    Optional<Template> join =
        fields
            .find("join")
            .map(
                node ->
                    templates.frame(
                        node, ScriptParser.withCaptures(fields, templates, placeholders)));
    Optional<TokenSource> tokens =
        fields.find("token").map(node -> TokenParser.read(node, folder, templates));
    Optional<ClientProgram> program =
        fields
            .find("client")
            .map(node -> ClientProgramParser.read(node, fields, folder, templates, via));
    if (tokens.isPresent() && program.isEmpty() && !templates.usesToken()) {
      throw fields
          .require("token", "")
          .error("nothing uses the token; write {token} in the URL, a header or a frame");
    }
    boolean namesRoom =
        parser.namesRoom()
            || program.isPresent()
            || tokens.filter(TokenSource::namesRoom).isPresent()
            || Stream.concat(headers.values().stream(), join.stream())
                .anyMatch(template -> template.uses(Placeholders.ROOM));
    if (!templates.needsTls()) {
      fields.reject("is for wss:// and https://, which this file does not use", "ca");
    }
    return new ClientConfig(
        protocol,
        headers,
        join,
        namesRoom,
        tokens,
        fields.find("compression", ValueTypes.onOff()).orElse(false),
        program,
        templates.needsTls() ? Optional.of(tls(fields, folder)) : Optional.empty(),
        tokens
            .map(source -> TokenParser.masking(source, templates.secrets()))
            .orElse(templates.secrets()),
        /* behindTlsProxy= */ false);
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
