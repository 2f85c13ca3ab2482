package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input that shows only once the program has started processes, or tried to. */
class RefusalIT {
  @TempDir Path folder;

  private void assertRefused(ProgramProcess program, String cause) throws Exception {
    try (program) {
      program.assertExit(2);
      assertThat(program.out()).isEmpty();
      assertThat(
              program
                  .err()
                  .lines()
                  .filter(line -> !line.startsWith("[1/") && !line.startsWith("No Redis on PATH")))
          .singleElement()
          .asString()
          .startsWith("fanout-bench: ")
          .contains(cause);
      assertThat(program.temporary).isEmptyDirectory();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      textBlock =
          """
      run --redis ./nothing => is none of these
      run --redis /bin/sh => exited during start-up
      bench Nothing => no benchmark matches
      bench -p strategy=stream => "stream" is not one of pubsub,
      """)
  void badInputGetsOneLine(String line, String cause) throws Exception {
    assertRefused(ProgramProcess.start(folder, line), cause);
  }

  @Test
  void aRedisThatDoesNotAnswer() throws Exception {
    try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + mute.getLocalPort();
      assertRefused(ProgramProcess.start(folder, "run --redis redis://" + address), address);
      assertRefused(
          ProgramProcess.start(folder, "run redis-failover --redis redis://" + address),
          "fail-over touches the server, and is refused on a Redis given by URL");
      assertThat(folder.resolve("results")).doesNotExist();
    }
  }

  @Test
  void tooFewFileDescriptors() throws Exception {
    assertRefused(
        new ProgramProcess(folder, "ulimit -n 512", "run", "--clients", "1000"), "ulimit -n");
  }
}
