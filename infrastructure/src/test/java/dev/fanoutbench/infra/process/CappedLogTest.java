package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.template.SecretMasker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CappedLogTest {
  private static final String SECRET = "ab+cd/éf==";
  private static final SecretMasker SECRETS =
      new SecretMasker(Set.of(SECRET, "ab+c", "x%2Fy%3D", "up\ndown"));

  @TempDir Path folder;

  /** Returns what the log writes. Flushes before each read, to expose a secret written early. */
  private String logged(String output, int bytesPerRead) throws IOException {
    Path file = Files.createTempFile(folder, "node", ".log");
    try (CappedLog log = new CappedLog(file, SECRETS)) {
      log.copy(
          new ByteArrayInputStream(output.getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] into, int offset, int length) {
              log.flush();
              return super.read(into, offset, Math.min(length, bytesPerRead));
            }
          });
    }
    return Files.readString(file);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        SECRET,
        "ab%2Bcd%2F%C3%A9f%3D%3D",
        "ab%2bcd/%c3%a9f==",
        "ab%252Bcd%252F%25C3%25A9f%253D%253D",
        "ab cd/éf==",
        "ab\\u002Bcd\\/éf==",
        "x/y=",
        "up\ndown",
        "up\\ndown"
      })
  void aSecretIsMaskedHoweverItIsEncodedAndSplit(String spelling) throws IOException {
    for (int bytesPerRead = 1; bytesPerRead < 40; bytesPerRead++) {
      assertThat(logged("größe a" + spelling + spelling + " ab", bytesPerRead))
          .isEqualTo("größe a****** ab");
    }
  }
}
