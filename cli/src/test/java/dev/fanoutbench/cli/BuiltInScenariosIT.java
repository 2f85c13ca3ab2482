package dev.fanoutbench.cli;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.chaos.scenario.BuiltInScenarios;
import dev.fanoutbench.reports.files.ResultFolder;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each built-in scenario unchanged. {@code -Dscenarios=steady,gc-pause} runs only those. A
 * failure leaves the result in the folder that it names.
 */
@Tag("long")
@Tag("scenarios")
class BuiltInScenariosIT {
  @TempDir static Path archives;

  @TempDir(cleanup = CleanupMode.ON_SUCCESS)
  Path folder;

  static List<String> names() {
    String chosen = System.getProperty("scenarios");
    return chosen == null ? BuiltInScenarios.NAMES : List.of(chosen.split(",", -1));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("names")
  @Timeout(value = 15, unit = MINUTES)
  void isValidAndMeetsItsOwnExpectations(String name) throws Exception {
    try (ProgramProcess program =
        ProgramProcess.packaged(folder, archives, "run", name, "--out", "out")) {
      assertThat(program.process.waitFor())
          .as("exit code of %s in %s, after%n%s%s", name, folder, program.out(), program.err())
          .isZero();
    }
    assertThat(new ResultFolder(folder.resolve("out")).result().runs())
        .isNotEmpty()
        .allSatisfy(
            run -> {
              assertThat(run.valid()).as("valid, despite %s", run.warnings()).isTrue();
              assertThat(run.expectations()).isNotEmpty().allMatch(each -> each.held());
            });
  }
}
