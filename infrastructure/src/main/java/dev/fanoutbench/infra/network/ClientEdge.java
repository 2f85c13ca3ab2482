package dev.fanoutbench.infra.network;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPipeline;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import javax.net.ssl.KeyManagerFactory;

/** What a load balancer does to clients' connections: it ends their TLS, and closes idle ones. */
public final class ClientEdge implements ProxyHandlers {
  private static final String STORE_PASSWORD = "only-on-loopback";
  private static final Duration KEYTOOL_TIMEOUT = Duration.ofMinutes(1);

  private final Optional<Duration> idleTimeout;
  private final Optional<SslContext> tls;
  private final AtomicLong idleCloses = new AtomicLong();

  private ClientEdge(Optional<Duration> idleTimeout, Optional<SslContext> tls) {
    this.idleTimeout = idleTimeout;
    this.tls = tls;
  }

  /** Returns an edge that only forwards. */
  public static ClientEdge plain() {
    return new ClientEdge(Optional.empty(), Optional.empty());
  }

  /** With {@code tls}, creates a self-signed certificate in the workspace. */
  public static ClientEdge of(
      Optional<Duration> idleTimeout, boolean tls, ProcessWorkspace workspace) throws IOException {
    return new ClientEdge(idleTimeout, tls ? Optional.of(selfSigned(workspace)) : Optional.empty());
  }

  /** Returns how many connections have been closed because nothing passed in either direction. */
  public long idleCloses() {
    return idleCloses.get();
  }

  @Override
  public void addToClientSide(ChannelPipeline pipeline) {
    tls.ifPresent(context -> pipeline.addLast(context.newHandler(pipeline.channel().alloc())));
    idleTimeout.ifPresent(
        timeout ->
            pipeline.addLast(
                new IdleStateHandler(0, 0, timeout.toNanos(), NANOSECONDS) {
                  @Override
                  protected void channelIdle(ChannelHandlerContext context, IdleStateEvent event) {
                    idleCloses.addAndGet(event.isFirst() ? 1 : 0);
                    var unused = context.close();
                  }
                }));
  }

  private static SslContext selfSigned(ProcessWorkspace workspace) throws IOException {
    Path folder = workspace.newFolder("tls");
    Path file = folder.resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-Xmx64m", "-genkeypair", "-keyalg", "EC", "-dname", "CN=balancer"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", STORE_PASSWORD));
    ChildProcess keytool = workspace.start("keytool", command, Map.of(), folder.resolve("log"));
    if (keytool.awaitExit(KEYTOOL_TIMEOUT).orElse(-1) != 0) {
      keytool.kill();
      throw new SetupException("cannot create the balancer's certificate: " + keytool.logTail());
    }
    try {
      char[] password = STORE_PASSWORD.toCharArray();
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(KeyStore.getInstance(file.toFile(), password), password);
      return SslContextBuilder.forServer(keys).build();
    } catch (GeneralSecurityException e) {
      throw new SetupException("cannot use the balancer's certificate: " + e.getMessage(), e);
    }
  }
}
