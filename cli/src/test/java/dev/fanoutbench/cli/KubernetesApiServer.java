package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A real kube-apiserver with its etcd, on loopback, and with no node. */
final class KubernetesApiServer implements AutoCloseable {
  private final ProcessWorkspace workspace = new ProcessWorkspace();
  private final String token = UUID.randomUUID().toString();
  private final Path folder;
  private final int port = FreePorts.next();

  KubernetesApiServer(Path folder) throws Exception {
    this.folder = folder;
    try {
      start();
    } catch (Exception e) {
      close();
      throw e;
    }
  }

  /** Runs kubectl, and returns its standard output and error. */
  String kubectl(String input, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "kubectl",
                "--server=https://127.0.0.1:" + port,
                "--token=" + token,
                "--insecure-skip-tls-verify",
                "--request-timeout=30s",
                "--cache-dir=" + folder.resolve("cache")));
    command.addAll(List.of(arguments));
    ProcessBuilder kubectl =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectInput(Files.writeString(folder.resolve("input"), input).toFile());
    kubectl.environment().put("KUBECONFIG", "/dev/null");
    return new String(kubectl.start().getInputStream().readAllBytes(), UTF_8);
  }

  @Override
  public void close() {
    workspace.close();
  }

  private void start() throws Exception {
    String etcd = "http://127.0.0.1:" + FreePorts.next();
    String peers = "http://127.0.0.1:" + FreePorts.next();
    var unused =
        workspace.start(
            "etcd",
            List.of(
                "etcd",
                "--unsafe-no-fsync",
                "--listen-client-urls=" + etcd,
                "--advertise-client-urls=" + etcd,
                "--listen-peer-urls=" + peers,
                "--initial-advertise-peer-urls=" + peers,
                "--initial-cluster=default=" + peers),
            Map.of(),
            folder.resolve("etcd.log"));
    byte[] secret = KeyPairGenerator.getInstance("RSA").generateKeyPair().getPrivate().getEncoded();
    Path key =
        Files.writeString(
            folder.resolve("key.pem"),
            "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
                .formatted("PRIVATE KEY", Base64.getMimeEncoder().encodeToString(secret)));
    Path users = Files.writeString(folder.resolve("users.csv"), token + ",test,1,system:masters\n");
    ChildProcess server =
        workspace.start(
            "kube-apiserver",
            List.of(
                "kube-apiserver",
                "--etcd-servers=" + etcd,
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--endpoint-reconciler-type=none",
                "--secure-port=" + port,
                "--cert-dir=certificates",
                "--token-auth-file=" + users,
                "--service-cluster-ip-range=10.0.0.0/24",
                "--service-account-issuer=test",
                "--service-account-key-file=" + key,
                "--service-account-signing-key-file=" + key),
            Map.of(),
            folder.resolve("apiserver.log"));
    server.awaitReady(() -> FreePorts.accepts(port));
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> kubectl("", "get", "namespace", "default").contains("Active"));
  }
}
