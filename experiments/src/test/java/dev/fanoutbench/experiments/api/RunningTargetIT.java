package dev.fanoutbench.experiments.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.reports.result.RunResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.DefaultSSLWebSocketServerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Tests an already running server with TLS, a token, a subprotocol and a join frame. */
class RunningTargetIT extends TargetFixture {
  private static final String STORE_PASSWORD = "only-for-tests";

  private final List<String> joins = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService watch = Executors.newSingleThreadScheduledExecutor();
  private LossyServer server;
  private String yaml;

  @BeforeEach
  void startServer() throws Exception {
    int port = FreePorts.next();
    server =
        new LossyServer(port, LossyServer.Framing.TEXT) {
          @Override
          public void onOpen(WebSocket socket, ClientHandshake handshake) {
            if (!handshake.getFieldValue("Authorization").equals("Bearer s3cret-token")
                || !socket.getProtocol().acceptProvidedProtocol("chat.v1")
                || socket.getProtocol().getProvidedProtocol().isEmpty()) {
              socket.close();
            }
          }

          @Override
          public void onMessage(WebSocket socket, String text) {
            if (!text.startsWith("join ")) {
              super.onMessage(socket, text);
            } else if (socket.getResourceDescriptor().equals("/")) {
              joins.add(text);
              socket.send("hello, holder of s3cret-token");
              admit(socket);
            }
          }

          @Override
          List<String> applyFaults(String text) {
            return List.of(text);
          }
        };
    server.setWebSocketFactory(new DefaultSSLWebSocketServerFactory(selfSigned()));
    server.start();
    await().until(() -> FreePorts.accepts(port));
    // While this file exists, the server disconnects its listeners.
    var unused =
        watch.scheduleWithFixedDelay(
            () ->
                server.getConnections().stream()
                    .filter(
                        socket ->
                            Files.exists(folder.resolve("down-1"))
                                && socket.getResourceDescriptor().equals("/"))
                    .forEach(WebSocket::close),
            0,
            10,
            MILLISECONDS);
    yaml =
        """
        urls: wss://127.0.0.1:%d
        ca: cert.pem
        headers: {Authorization: "Bearer ${TOKEN}"}
        subprotocol: chat.v1
        join: join {room}
        quiet: 200ms
        publish: {via: socket, to: "wss://127.0.0.1:{port}/publish", ack: ok}
        """
            .formatted(port);
  }

  @AfterEach
  void stopServer() throws InterruptedException {
    watch.shutdownNow();
    server.stop();
  }

  @Test
  void theServerIsMeasuredAndTracedAndItsTokenIsNeverSaved() throws Exception {
    Measurement measured = run(SMALL.with("duration", "1s"), yaml).assertNoLoss();

    assertThat(measured.owed()).isEqualTo(500);
    assertThat(joins).hasSize(5).allMatch(join -> join.matches("join room-1\\.\\w{8}"));
    RunResult run = onlyRun(measured);
    assertThat(run.samples())
        .isNotEmpty()
        .allMatch(sample -> sample.nodesCpuMs() == null && sample.redisCpuMs() == null);
    assertThat(measured.folder().resolve(run.folder()).resolve("trace-client-0.jsonl"))
        .content()
        .contains("\"event\":\"sent\",\"text\":\"join room-1", "holder of ***")
        .satisfies(
            text -> assertThat(text.lines().filter(line -> line.contains("....."))).hasSize(100));
    try (Stream<Path> files = Files.walk(measured.folder())) {
      assertThat(files.filter(Files::isRegularFile))
          .isNotEmpty()
          .allSatisfy(
              file ->
                  assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain("s3cret"));
    }
  }

  @Test
  @Tag("long")
  void theTargetsCommandsStopAndStartTheServer() throws Exception {
    Scenario restart =
        SMALL.withFault("stop-node", Map.of("node", 1, "at", "500ms", "down", "500ms"));

    RunResult run =
        onlyRun(run(restart, yaml + "stop: touch down-{node}\nstart: [rm, \"down-{node}\"]\n"));

    assertThat(run.loss().count(LossCause.AWAY)).isPositive();
    assertThat(folder.resolve("down-1")).doesNotExist();
  }

  @Test
  void aFailedCommandInvalidatesTheRunAndFailsEveryAssertion() throws Exception {
    Scenario restart =
        SMALL.with("duration", "1s").withFault("stop-node", Map.of("node", 1, "at", "100ms"));

    Measurement measured =
        run(restart, yaml + "stop: [sh, -c, 'echo no such deployment; exit 1']\n");

    assertThat(measured.valid()).isFalse();
    assertThatThrownBy(measured::assertNoDuplicates)
        .hasMessageContainingAll("not valid", "no such deployment");
  }

  @Test
  void anUntrustedCertificateFailsAtTheStepConnect() {
    assertThatThrownBy(() -> run(SMALL, yaml.replace("ca: cert.pem", "")))
        .hasMessageContainingAll("step \"connect\"", "certification path");
  }

  private SSLContext selfSigned() throws Exception {
    keytool("-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1");
    keytool("-exportcert", "-rfc", "-file", "cert.pem");
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(
        KeyStore.getInstance(folder.resolve("store.p12").toFile(), STORE_PASSWORD.toCharArray()),
        STORE_PASSWORD.toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  private void keytool(String... arguments) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-J-Xmx64m",
                "-keystore",
                "store.p12",
                "-storepass",
                STORE_PASSWORD));
    command.addAll(List.of(arguments));
    assertThat(new ProcessBuilder(command).directory(folder.toFile()).start().waitFor()).isZero();
  }
}
