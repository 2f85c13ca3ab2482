package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedWriter;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ExplainCommandIT extends SavedResultFixture {
  /** A million clients would not fit in the program's heap of 256 MB if loaded at once. */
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
