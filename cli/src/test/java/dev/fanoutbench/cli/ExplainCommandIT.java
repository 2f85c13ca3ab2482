package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code explain} as a process, on a copy of a result that a released build saved. */
class ExplainCommandIT {
  private static final Path RELEASED = Path.of("../reports/src/test/resources/format-1/run");
  private static final String HISTORY = "saved/runs/2-streams/history.json.gz";

  @TempDir Path folder;

  @BeforeEach
  void copyTheResult() throws IOException {
    try (Stream<Path> files = Files.walk(RELEASED)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve("saved").resolve(RELEASED.relativize(file)));
      }
    }
  }

  private String refusal(String line) throws Exception {
    try (ProgramProcess program = ProgramProcess.start(folder, line)) {
      program.assertExit(2);
      assertThat(program.out()).isEmpty();
      assertThat(program.err()).hasLineCount(1);
      return program.err();
    }
  }

  @Test
  void printsTheChosenRunAndWritesNothing() throws Exception {
    try (ProgramProcess program =
        ProgramProcess.start(folder, "explain saved --client 1 --run pubsub")) {
      program.assertExit(0);
      assertThat(program.out())
          .contains("6 messages lost silently, due until 4.250 s: nos. 80-85 of publisher 0")
          .doesNotContain("2-streams");
    }
    assertThat(folder.resolve("saved").toFile().list())
        .containsExactlyInAnyOrder("result.json", "runs");
  }

  @Test
  void anUnknownClientIsOneLine() throws Exception {
    assertThat(refusal("explain saved --client 4"))
        .isEqualTo("fanout-bench: saved has no client 4; the numbers run from 0 to 3\n");
  }

  @Test
  void aTruncatedHistoryIsOneLineThatNamesIt() throws Exception {
    Path history = folder.resolve(HISTORY);
    Files.write(history, Arrays.copyOf(Files.readAllBytes(history), 200));
    assertThat(refusal("explain saved --client 0")).contains(HISTORY + " is damaged");
  }

  /** Held at once, these clients would need more than the program's heap of 256 MB. */
  @Test
  @Tag("long")
  void aHistoryOfAMillionClientsIsStreamed() throws Exception {
    String range =
        "{\"publisher\":0,\"first\":0,\"last\":9,\"from_ms\":0,\"to_ms\":9,\"fate\":\"live\"}";
    String ranges = String.join(",", range, range, range, range);
    try (var out =
        new BufferedWriter(
            new OutputStreamWriter(
                new GZIPOutputStream(Files.newOutputStream(folder.resolve(HISTORY))), UTF_8))) {
      out.write("{\"format\":1,\"clients\":[");
      for (int client = 0; client < 1_000_000; client++) {
        out.write(client == 0 ? "" : ",");
        out.write("{\"client\":" + client + ",\"room\":\"room-" + client + "\",");
        out.write("\"connections\":[],\"gaps\":[],\"ranges\":[" + ranges + "]}");
      }
      out.write("]}");
    }
    try (ProgramProcess program = ProgramProcess.start(folder, "explain saved --client 999999")) {
      program.assertExit(0);
      assertThat(program.out()).contains("In room-999999, owed 40 messages");
    }
  }
}
