package dev.fanoutbench.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.infra.testing.DocPages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Runs the tutorial's commands as they are written, in order, with its scenario file. */
@Tag("long")
class TutorialIT {
  private static final Pattern COMMAND =
      Pattern.compile("(?m)^\\./fanout-bench (.*?)(?: +# exits with (\\d))?$");
  private static final Path EXAMPLES = Path.of("..", "examples").toAbsolutePath().normalize();

  @TempDir static Path archives;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  @Test
  @Timeout(value = 20, unit = MINUTES)
  void eachCommandExitsAsTheTutorialSays() throws Exception {
    assumeTrue(
        Files.exists(EXAMPLES.resolve("spring/target/chat.jar")), "the example is not built");
    Files.createSymbolicLink(folder.resolve("examples"), EXAMPLES);
    Files.writeString(folder.resolve("deploy.yaml"), DocPages.block("tutorial.md", "expect:"));
    List<MatchResult> commands = COMMAND.matcher(DocPages.page("tutorial.md")).results().toList();

    assertThat(commands).hasSizeGreaterThan(3);
    assertThat(Files.readString(EXAMPLES.resolve("spring/pubsub.yaml")))
        .contains(DocPages.block("tutorial.md", "name: spring-pubsub"));
    assertThat(Files.readString(EXAMPLES.resolve("spring/streams.yaml")))
        .contains(DocPages.block("tutorial.md", "resume:"));
    for (MatchResult command : commands) {
      try (ProgramProcess program =
          ProgramProcess.packaged(folder, archives, command.group(1).split(" ", -1))) {
        assertThat(program.process.waitFor())
            .as("%s%n%s%s", command.group(), program.out(), program.err())
            .isEqualTo(command.group(2) == null ? 0 : Integer.parseInt(command.group(2)));
      }
    }
  }
}
