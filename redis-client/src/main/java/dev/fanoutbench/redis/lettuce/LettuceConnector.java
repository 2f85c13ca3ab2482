package dev.fanoutbench.redis.lettuce;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.Connector;
import dev.fanoutbench.redis.PubSubConnection;
import dev.fanoutbench.redis.ServerAccess;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.CredentialsProvider;
import io.lettuce.core.MaintNotificationsConfig;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.SslOptions;
import io.lettuce.core.StaticCredentialsProvider;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.AsyncCloseable;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.CommandHandler;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.resolver.DefaultAddressResolverGroup;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Supplier;

/** Opens connections with Lettuce. */
public final class LettuceConnector implements Connector {
  private static final String LOST_REASON = "RedisHandshakeHandler not registered";
  private static final int MAX_CONNECT_ATTEMPTS = 5;

  private record ClientKey(ServerAccess access, ProtocolVersion protocol) {}

  private final ClientResources resources =
      ClientResources.builder()
          .ioThreadPoolSize(2)
          .computationThreadPoolSize(2)
          .nettyCustomizer(new Handlers())
          .addressResolverGroup(DefaultAddressResolverGroup.INSTANCE)
          .build();
  private final Map<ClientKey, RedisClient> clients = new ConcurrentHashMap<>();
  private final Set<ConnectionCloser> open = ConcurrentHashMap.newKeySet();

  @Override
  public Connection connect(ServerAddress address, ServerAccess access) throws IOException {
    var connection =
        connectWithRetry(
            () ->
                client(access, ProtocolVersion.RESP2)
                    .connect(ByteArrayCodec.INSTANCE, uri(address, access)));
    return new LettuceConnection(connection, closerOf(connection));
  }

  @Override
  public PubSubConnection subscribe(
      ServerAddress address, ServerAccess access, PubSubConnection.Listener listener)
      throws IOException {
    var connection =
        connectWithRetry(
            () ->
                client(access, ProtocolVersion.RESP3)
                    .connectPubSub(ByteArrayCodec.INSTANCE, uri(address, access)));
    return new LettuceSubscription(connection, closerOf(connection), listener);
  }

  @Override
  public void close() {
    Duration timeout = Duration.ofMillis(250);
    // Shutting a client down would close its still-closing connections a second time.
    open.forEach(ConnectionCloser::close);
    Threads.await(
        CompletableFuture.allOf(
            open.stream().map(ConnectionCloser::closed).toArray(CompletableFuture<?>[]::new)),
        Duration.ofSeconds(1));
    clients.values().forEach(client -> Threads.await(client.shutdownAsync(), timeout));
    Threads.await(resources.shutdown(0, timeout.toMillis(), MILLISECONDS), timeout);
  }

  /** Connects, and retries a handshake that failed too early for Lettuce to keep the reason. */
  static <T> T connectWithRetry(Supplier<T> connect) throws IOException {
    for (int attempt = 1; ; attempt++) {
      try {
        return connect.get();
      } catch (RedisException | IllegalStateException | RejectedExecutionException e) {
        if (attempt == MAX_CONNECT_ATTEMPTS || !Failures.rootMessage(e).equals(LOST_REASON)) {
          throw new IOException(e);
        }
      }
    }
  }

  private ConnectionCloser closerOf(AsyncCloseable connection) {
    ConnectionCloser closer = new ConnectionCloser(connection);
    open.add(closer);
    Threads.then(closer.closed(), closed -> open.remove(closer));
    return closer;
  }

  private RedisClient client(ServerAccess access, ProtocolVersion protocol) {
    return clients.computeIfAbsent(
        new ClientKey(access, protocol),
        key -> {
          RedisClient client = new AsyncOnlyClient(resources);
          client.setOptions(options(access, protocol));
          return client;
        });
  }

  private static ClientOptions options(ServerAccess access, ProtocolVersion protocol) {
    ClientOptions.Builder options =
        ClientOptions.builder()
            // After reconnecting, Lettuce would resend an XADD whose reply was lost.
            .autoReconnect(false)
            // The index speeds up only the removal of commands whose write has failed.
            .useHashIndexQueue(false)
            .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
            // With none given, Lettuce asks for RESP3, and takes RESP2 where that is refused.
            .protocolVersion(protocol == ProtocolVersion.RESP3 ? null : protocol)
            .maintNotificationsConfig(MaintNotificationsConfig.disabled())
            .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
            .socketOptions(SocketOptions.builder().connectTimeout(CONNECT_TIMEOUT).build());
    if (access.trust() != null) {
      options.sslOptions(
          SslOptions.builder()
              .jdkSslProvider()
              .trustManager(access.trust())
              .sslParameters(access::tlsParameters)
              .build());
    }
    return options.build();
  }

  static RedisURI uri(ServerAddress address, ServerAccess access) {
    RedisURI.Builder uri =
        RedisURI.builder()
            .withHost(address.host())
            .withPort(address.port())
            .withDatabase(access.database())
            .withSsl(access.trust() != null)
            .withTimeout(CONNECT_TIMEOUT);
    if (access.password() != null) {
      // With any other provider, Lettuce logs in on a second thread, and can then report the
      // connection as open while it still rejects commands.
      CredentialsProvider credentials =
          new StaticCredentialsProvider(access.user(), access.password().toCharArray());
      uri.withAuthentication(credentials);
    }
    return uri.build();
  }

  /** Adds this driver's handlers on either side of the one in which Lettuce matches replies. */
  private static final class Handlers implements NettyCustomizer {
    @Override
    public void afterChannelInitialized(Channel channel) {
      String commands = channel.pipeline().context(CommandHandler.class).name();
      channel.pipeline().addBefore(commands, null, new ReplyLimiter());
      channel.pipeline().addAfter(commands, null, new BatchWriter());
    }
  }
}
