package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks that every released command, flag, setting and result key still exists.
 *
 * <p>Each release has a folder, named after its commit, with files that its own build wrote. They
 * are never edited. These folders are also the list of releases for {@code .ci/compatibility}. To
 * add one, run this test and {@link ReleasedResultsIT} at that commit, and copy {@code
 * target/released}.
 */
class ReleasedInterfaceTest {
  static final Path THIS_BUILD = Path.of("target/released");

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("src/test/resources/released"))) {
      return folders.filter(Files::isDirectory).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void everyReleasedNameStillExists(Path release, @TempDir Path scratch) throws Exception {
    Set<String> current = ReleasedInterfaceNames.list(scratch);
    Files.write(Files.createDirectories(THIS_BUILD).resolve("names.txt"), current);

    List<String> released = Files.readAllLines(release.resolve("names.txt"));

    assertThat(released).isNotEmpty();
    assertThat(released.stream().filter(name -> !current.contains(name)))
        .as("names of release %s that are gone", release.getFileName())
        .isEmpty();
  }
}
