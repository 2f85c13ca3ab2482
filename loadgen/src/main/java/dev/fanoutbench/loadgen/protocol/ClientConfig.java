package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * How clients talk to one kind of server.
 *
 * @param headers the HTTP headers of the handshake
 * @param join the frame that joins a room, sent first on each connection
 * @param tls the TLS context for wss and https
 */
public record ClientConfig(
    Protocol protocol,
    Map<String, Template> headers,
    Optional<Template> join,
    Optional<SSLContext> tls,
    SecretMasker secrets) {
  public static final ClientConfig BUILT_IN =
      new ClientConfig(
          new FanoutProtocol(true),
          Map.of(),
          Optional.empty(),
          Optional.empty(),
          SecretMasker.NONE);
}
