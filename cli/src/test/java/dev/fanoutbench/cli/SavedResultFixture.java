package dev.fanoutbench.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Copies a result that a released build saved into the folder {@code saved}. */
abstract class SavedResultFixture {
  static final String HISTORY = "saved/runs/2-streams/history.json.gz";
  private static final Path RELEASED = Path.of("../reports/src/test/resources/format-1/run");

  @TempDir Path folder;

  @BeforeEach
  void copyTheResult() throws IOException {
    try (Stream<Path> files = Files.walk(RELEASED)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder.resolve("saved").resolve(RELEASED.relativize(file)));
      }
    }
  }
}
