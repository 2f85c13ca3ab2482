package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ExplainCommandTest extends SavedResultFixture {
  private String saved() {
    return folder.resolve("saved").toString();
  }

  @Test
  void printsTheChosenRunAndWritesNothing() {
    ProgramCall call = ProgramCall.of("explain", saved(), "--client", "1", "--run", "pubsub");

    assertThat(call.exitCode()).as(call.err()).isZero();
    assertThat(call.out())
        .contains("6 messages lost silently, due until 4.250 s: nos. 80-85 of publisher 0")
        .doesNotContain("2-streams");
    assertThat(folder.resolve("saved").toFile().list())
        .containsExactlyInAnyOrder("result.json", "runs");
  }

  @Test
  void anUnknownClientGetsAOneLineError() {
    assertThat(ProgramCall.of("explain", saved(), "--client", "4").refusal())
        .isEqualTo("fanout-bench: " + saved() + " has no client 4; the numbers run from 0 to 3");
  }

  @Test
  void aTruncatedHistoryGetsAOneLineErrorThatNamesIt() throws IOException {
    Path history = folder.resolve(HISTORY);
    Files.write(history, Arrays.copyOf(Files.readAllBytes(history), 200));

    assertThat(ProgramCall.of("explain", saved(), "--client", "0").refusal())
        .contains(HISTORY + " is damaged");
  }
}
