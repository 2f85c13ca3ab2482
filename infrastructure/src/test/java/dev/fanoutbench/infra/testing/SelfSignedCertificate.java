package dev.fanoutbench.infra.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** A self-signed certificate and its key, as PEM files. */
public record SelfSignedCertificate(Path certificate, Path key) {
  private static final String SECRET = "only-for-tests";

  public static SelfSignedCertificate create() throws IOException, GeneralSecurityException {
    return create("ip:127.0.0.1");
  }

  /** Creates a certificate for a subject such as {@code dns:localhost}. */
  public static SelfSignedCertificate create(String subject)
      throws IOException, GeneralSecurityException {
    Path folder = TestRedis.workspace().newFolder("tls");
    Path file = folder.resolve("store.p12");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(List.of("-J-Xmx64m", "-genkeypair", "-alias", "redis", "-keyalg", "EC"));
    command.addAll(List.of("-dname", "CN=" + subject, "-ext", "san=" + subject));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", SECRET));
    ChildProcess keytool =
        TestRedis.workspace().start("keytool", command, Map.of(), folder.resolve("log"));
    assertThat(keytool.awaitExit(Duration.ofMinutes(1))).as(keytool.logTail()).hasValue(0);

    KeyStore store = KeyStore.getInstance(file.toFile(), SECRET.toCharArray());
    byte[] key = store.getKey("redis", SECRET.toCharArray()).getEncoded();
    return new SelfSignedCertificate(
        pem(folder.resolve("cert.pem"), "CERTIFICATE", store.getCertificate("redis").getEncoded()),
        pem(folder.resolve("key.pem"), "PRIVATE KEY", key));
  }

  private static Path pem(Path file, String label, byte[] content) throws IOException {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return Files.write(
        file, List.of("-----BEGIN " + label + "-----", text, "-----END " + label + "-----"));
  }
}
