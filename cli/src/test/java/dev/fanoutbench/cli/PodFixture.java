package dev.fanoutbench.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** A target file with a secret, and the manifest that is printed for it. */
abstract class PodFixture {
  @TempDir Path folder;

  /** Returns the manifest's ConfigMap and Job. */
  List<JsonNode> manifest(String arguments) throws Exception {
    return StreamSupport.stream(new Yaml().loadAll(manifestText(arguments)).spliterator(), false)
        .<JsonNode>map(ResultJson.MAPPER::valueToTree)
        .toList();
  }

  String manifestText(String arguments) throws Exception {
    try (ProgramProcess program =
        new ProgramProcess(
            folder,
            "export TOKEN=s3cret-token",
            ("kubernetes " + arguments + " --image fanout-bench:1").split(" ", -1))) {
      program.assertExit(0);
      return program.out();
    }
  }

  void writeTarget(int port, String more) throws IOException {
    Files.writeString(
        folder.resolve("chat.yaml"),
        """
        urls: ["ws://127.0.0.1:%d/rooms/{room}"]
        protocol: fanout-bench
        headers: {Authorization: "Bearer ${TOKEN}"}
        quiet: 500ms
        """
                .formatted(port)
            + more);
  }
}
