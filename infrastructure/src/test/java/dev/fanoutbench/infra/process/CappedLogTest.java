package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.template.SecretMasker;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CappedLogTest {
  private static final String SECRET = "ab+cd/éf==";
  private static final SecretMasker SECRETS =
      new SecretMasker(Set.of(SECRET, "ab+c", "x%2Fy%3D", "up\ndown"));
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  /** Flushes before each read, so that whatever the log would write early is written. */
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
  void aSecretIsHiddenHoweverItIsSpeltAndSplit(String spelling) throws IOException {
    for (int bytesPerRead = 1; bytesPerRead < 40; bytesPerRead++) {
      assertThat(logged("größe a" + spelling + spelling + " ab", bytesPerRead))
          .isEqualTo("größe a****** ab");
    }
  }

  @Test
  void aFloodKeepsItsStartAndEndAndCountsTheRest() throws Exception {
    Path file = folder.resolve("node.log");
    String script = "echo first; yes 123456789 | head -c 60000000; echo last $S >&2";
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        CappedLog log = new CappedLog(file, SECRETS)) {
      ChildProcess child =
          workspace.startTree(
              "node", List.of("sh", "-c", script), Map.of("S", "ab+c"), folder, log);
      assertThat(child.awaitExit(PATIENCE)).hasValue(0);
      assertThat(Polling.until(PATIENCE, () -> child.logEnd(1).contains("last ***"))).isTrue();
    }
    List<String> parts = List.of(Files.readString(file).split("\n\\[| bytes are left out here]\n"));
    assertThat(parts.size()).isEqualTo(3);
    assertThat(parts.get(0).substring(0, 15)).isEqualTo("first\n123456789");
    assertThat(parts.get(0).length())
        .isBetween(CappedLog.HEAD_BYTES, CappedLog.HEAD_BYTES + 70_000);
    assertThat(parts.get(2).length()).isEqualTo(CappedLog.TAIL_BYTES);
    assertThat(parts.get(0).length() + Long.parseLong(parts.get(1)) + parts.get(2).length())
        .isEqualTo(60_000_000 + "first\nlast ***\n".length());
  }

  @Test
  void aServerThatACommandLeavesRunningCanStillPrint() throws Exception {
    Path file = folder.resolve("node.log");
    String script =
        "(for i in $(seq 600); do [ -e go ] || sleep 0.1; done; echo late && touch alive) &";
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        CappedLog log = new CappedLog(file, SECRETS)) {
      ChildProcess start =
          workspace.startIn("start", List.of("sh", "-c", script), Map.of(), folder, log);
      assertThat(start.awaitExit(PATIENCE)).hasValue(0);
      Files.createFile(folder.resolve("go"));
      assertThat(Polling.until(PATIENCE, () -> start.logEnd(1).contains("late"))).isTrue();
      assertThat(Polling.until(PATIENCE, () -> Files.exists(folder.resolve("alive")))).isTrue();
    }
  }
}
