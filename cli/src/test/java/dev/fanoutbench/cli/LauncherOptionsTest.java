package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.JvmCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class LauncherOptionsTest {
  private static final Pattern THRESHOLD = Pattern.compile("-XX:Tier4\\w+=\\d+");

  @Test
  void aUsersNodeHasTheCompilerThresholdsOfTheMeasuredOnes() throws IOException {
    String launcher = Files.readString(Path.of("src/main/dist/bin/fanout-bench"));

    assertThat(THRESHOLD.matcher(launcher).results().map(MatchResult::group))
        .isNotEmpty()
        .isEqualTo(JvmCommand.NODE_OPTIONS.stream().filter(THRESHOLD.asPredicate()).toList());
  }
}
