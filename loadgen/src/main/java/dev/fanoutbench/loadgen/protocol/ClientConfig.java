package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;

/**
 * How clients talk to one kind of server.
 *
 * @param headers the HTTP headers of the handshake
 * @param join the frame that joins a room on each connection
 * @param namesRoom whether a client names its room anywhere but in the URL
 * @param compression whether clients offer to take compressed data
 * @param program the user's program that holds the clients; empty if the harness holds them
 * @param tls the TLS context for wss and https
 * @param behindTlsProxy whether nodes are reached through the harness's own proxy, over TLS
 */
public record ClientConfig(
    Protocol protocol,
    Map<String, Template> headers,
    Optional<Template> join,
    boolean namesRoom,
    Optional<TokenSource> tokens,
    boolean compression,
    Optional<ClientProgram> program,
    Optional<SSLContext> tls,
    SecretMasker secrets,
    boolean behindTlsProxy) {
  public static final ClientConfig BUILT_IN = of(new FanoutProtocol(true), SecretMasker.NONE);

  /** Returns the configuration of clients that need nothing but a protocol. */
  public static ClientConfig of(Protocol protocol, SecretMasker secrets) {
    return new ClientConfig(
        protocol,
        Map.of(),
        Optional.empty(),
        false,
        Optional.empty(),
        false,
        Optional.empty(),
        Optional.empty(),
        secrets,
        false);
  }

  public ClientConfig withTlsProxy() {
    return new ClientConfig(
        protocol, headers, join, namesRoom, tokens, compression, program, tls, secrets, true);
  }

  /** Returns the values of {@code {room}}, {@code {client}} and, if any, {@code {token}}. */
  public Map<String, String> placeholdersOf(int client, String room) {
    Map<String, String> values = new HashMap<>();
    values.put(Placeholders.ROOM, room);
    values.put(Placeholders.CLIENT, String.valueOf(client));
    tokens.ifPresent(source -> values.put(Placeholders.TOKEN, source.tokenOf(client, values)));
    return values;
  }
}
