package dev.fanoutbench.testbed.protocol;

import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * How clients talk to one kind of server.
 *
 * @param headers those of the handshake
 * @param join the first frame of a connection
 * @param tls for wss and https
 */
public record Wire(
    Protocol protocol,
    Map<String, Template> headers,
    Optional<Template> join,
    Optional<SSLContext> tls,
    Secrets secrets) {
  public static final Wire BUILT_IN =
      new Wire(
          new FanoutProtocol(true), Map.of(), Optional.empty(), Optional.empty(), Secrets.NONE);
}
