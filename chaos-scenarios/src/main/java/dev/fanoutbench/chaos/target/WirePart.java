package dev.fanoutbench.chaos.target;

import static java.util.stream.Collectors.toMap;

import dev.fanoutbench.chaos.file.BadInput;
import dev.fanoutbench.chaos.file.Forms;
import dev.fanoutbench.chaos.file.Item;
import dev.fanoutbench.chaos.file.Spelling;
import dev.fanoutbench.impl.support.Names;
import dev.fanoutbench.impl.support.Trust;
import dev.fanoutbench.testbed.protocol.CursorPattern;
import dev.fanoutbench.testbed.protocol.FanoutProtocol;
import dev.fanoutbench.testbed.protocol.Literal;
import dev.fanoutbench.testbed.protocol.PlainProtocol;
import dev.fanoutbench.testbed.protocol.Protocol;
import dev.fanoutbench.testbed.protocol.SocketIoProtocol;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Wire;
import dev.fanoutbench.testbed.protocol.Words;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/** The part of a target file that says how clients subscribe and resume. */
final class WirePart {
  private static final String SUBPROTOCOL = "Sec-WebSocket-Protocol";
  private static final String RESERVED =
      "upgrade|connection|sec-websocket-(key|version|extensions)";

  /** The value of {@code protocol}. */
  enum Kind {
    PLAIN,
    FANOUT_BENCH,
    SOCKET_IO,
    NCHAN
  }

  private WirePart() {}

  static Kind kind(Fields fields) {
    List<String> names = List.of("plain", "fanout-bench", "socket.io", "nchan");
    return fields
        .find("protocol")
        .map(
            item ->
                switch (Names.normal(item.text())) {
                  case "plain" -> Kind.PLAIN;
                  case "fanout-bench" -> Kind.FANOUT_BENCH;
                  case "socket.io", "socket-io", "socketio" -> Kind.SOCKET_IO;
                  case "nchan" -> Kind.NCHAN;
                  default -> throw item.error(Spelling.unknown("protocol", item.text(), names));
                })
        .orElse(Kind.PLAIN);
  }

  /** Comes last, since it gathers what the other templates need. */
  static Wire read(Fields fields, Path folder, Templates templates, List<String> words) {
    Kind kind = kind(fields);
    if (kind != Kind.PLAIN) {
      fields.refuse("goes with \"protocol: plain\"; the others have their own", "resume");
    }
    if (kind != Kind.SOCKET_IO) {
      fields.refuse("goes with \"protocol: socket.io\"", "auth");
    }
    Protocol protocol =
        switch (kind) {
          case PLAIN ->
              fields
                  .find("resume")
                  .map(item -> plain(item, templates, words))
                  .orElse(new PlainProtocol(Optional.empty(), Optional.empty()));
          case FANOUT_BENCH -> new FanoutProtocol(false);
          case SOCKET_IO -> new SocketIoProtocol(auth(fields, templates));
          case NCHAN -> PlainProtocol.NCHAN;
        };
    Map<String, Template> headers = templates.headers(fields.find("headers"), RESERVED, words);
    fields
        .find("subprotocol")
        .map(item -> templates.headerValue(item, words))
        .or(
            () ->
                Optional.of(Template.of(PlainProtocol.NCHAN_SUBPROTOCOL))
                    .filter(name -> kind == Kind.NCHAN))
        .ifPresent(name -> headers.put(SUBPROTOCOL, name));
    Optional<Template> join = fields.find("join").map(item -> templates.frame(item, words));
    if (!templates.needsTls()) {
      fields.refuse("is for wss:// and https://, which this file does not use", "ca");
    }
    Optional<SSLContext> tls =
        templates.needsTls() ? Optional.of(tls(fields, folder)) : Optional.empty();
    return new Wire(protocol, headers, join, tls, templates.secrets());
  }

  private static Map<String, Template> auth(Fields fields, Templates templates) {
    return fields.find("auth").map(Item::entries).orElse(List.of()).stream()
        .collect(
            toMap(entry -> entry.key().text(), entry -> templates.read(entry.value(), List.of())));
  }

  private static PlainProtocol plain(Item resume, Templates templates, List<String> words) {
    Fields fields = Fields.of(resume, List.of("cursor", "query", "frame", "gap"));
    Optional<Literal> gap = fields.find("gap").map(item -> new Literal(Templates.literal(item)));
    Optional<String> query =
        fields.find("query", Forms.text("[\\w.-]+", "the name of a parameter, such as after"));
    Optional<Template> frame =
        fields.find("frame").map(item -> templates.frame(item, Templates.and(words, Words.CURSOR)));
    if (query.isEmpty() && frame.isEmpty()) {
      fields.refuse("needs \"query\" or \"frame\", which says how it goes back", "cursor");
      return new PlainProtocol(Optional.empty(), gap);
    }
    if (frame.filter(template -> !template.uses(Words.CURSOR)).isPresent()) {
      fields.refuse("must hold {cursor}", "frame");
    }
    Item cursor = fields.require("cursor", "'\"id\":\"{cursor}\"'");
    try {
      return new PlainProtocol(
          Optional.of(
              new PlainProtocol.Resume(
                  new CursorPattern(Templates.literal(cursor, Words.CURSOR)), query, frame)),
          gap);
    } catch (BadInput placed) {
      throw placed;
    } catch (IllegalArgumentException e) {
      throw cursor.error(String.valueOf(e.getMessage()));
    }
  }

  private static SSLContext tls(Fields fields, Path folder) {
    Optional<Item> authority = fields.find("ca");
    String pemFile = authority.map(item -> folder.resolve(item.text()).toString()).orElse(null);
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, Trust.of(pemFile).getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw authority.orElse(fields.mapping()).error(String.valueOf(e.getMessage()));
    }
  }
}
