package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.reports.files.ResultJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Checks the released keys of a result's maps. No record declares them, so {@link
 * ReleasedInterfaceTest} cannot see them.
 */
class ReleasedResultsIT {
  private static final List<String> MAPS =
      List.of("/scenario", "/environment", "/runs/0/settings", "/runs/0/redis");

  @ParameterizedTest
  @CsvSource({"fan-out, strategy: streams", "jobs, 'jobs: {worker: ack-after}'"})
  void aRunStillWritesEveryReleasedKey(String kind, String setting, @TempDir Path folder)
      throws Exception {
    Files.writeString(
        folder.resolve("short.yaml"), setting + "\nnodes: 1\nwarmup: 0s\nduration: 1s");
    try (ProgramProcess run = ProgramProcess.start(folder, "run short.yaml --out out")) {
      // A busy machine may make the run invalid, which changes no key.
      assertThat(run.exitCode()).as(run::err).isIn(0, 3);
    }
    JsonNode result = ResultJson.readTree(folder.resolve("out/result.json"));
    List<String> current = new ArrayList<>();
    MAPS.forEach(map -> addKeys(map, result.at(map), current));
    String file = kind + "-keys.txt";
    Files.write(Files.createDirectories(ReleasedInterfaceTest.THIS_BUILD).resolve(file), current);

    for (Path release : ReleasedInterfaceTest.releases()) {
      assertThat(current).containsAll(Files.readAllLines(release.resolve(file)));
    }
  }

  private static void addKeys(String path, JsonNode node, List<String> keys) {
    for (var property : node.properties()) {
      keys.add(path + "/" + property.getKey());
      addKeys(path + "/" + property.getKey(), property.getValue(), keys);
    }
  }
}
