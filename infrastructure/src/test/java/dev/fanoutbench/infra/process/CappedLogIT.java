package dev.fanoutbench.infra.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.template.SecretMasker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CappedLogIT {
  private static final SecretMasker SECRETS = new SecretMasker(Set.of("ab+c"));
  private static final Duration TIMEOUT = Duration.ofMinutes(1);

  @TempDir Path folder;

  @Test
  void aFloodKeepsItsStartAndEndAndCountsTheRest() throws Exception {
    Path file = folder.resolve("node.log");
    String script = "echo first; yes 123456789 | head -c 60000000; echo last $S >&2";
    try (ProcessWorkspace workspace = new ProcessWorkspace();
        CappedLog log = new CappedLog(file, SECRETS)) {
      ChildProcess child =
          workspace.startTree(
              "node", List.of("sh", "-c", script), Map.of("S", "ab+c"), folder, log);
      assertThat(child.awaitExit(TIMEOUT)).hasValue(0);
      assertThat(Polling.until(TIMEOUT, () -> child.lastLogLines(1).contains("last ***"))).isTrue();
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
      assertThat(start.awaitExit(TIMEOUT)).hasValue(0);
      Files.createFile(folder.resolve("go"));
      assertThat(Polling.until(TIMEOUT, () -> start.lastLogLines(1).contains("late"))).isTrue();
      assertThat(Polling.until(TIMEOUT, () -> Files.exists(folder.resolve("alive")))).isTrue();
    }
  }
}
