package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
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
      rum => did you mean run?
      run --client 5 => did you mean --clients
      run --clients many => --clients: "many" is not a whole number
      run --rate 1,000 => --rate: "1,000" is ambiguous; write 1000 or 1
      run --duration 10 => --duration: "10" is not a duration with a unit
      run --strategy pubsub,stream => did you mean "streams"?
      run rolling-deplyo => did you mean "rolling-deploy"?
      run missing.yaml => missing.yaml: no such file
      run steady --all => give a scenario or --all, not both
      run --redis ./nothing => is none of these
      run --redis /bin/sh => ended at its start
      scenarios stedy => did you mean "steady"?
      run --pin node=9999 => the cores here are
      capacity --repeat 2 => capacity does not take --repeat
      bench Nothing => no benchmark matches
      bench -p strategy=stream => "stream" is not one of pubsub,
      gate --baseline streams => --candidate
      gate --baseline stream --candidate hybrid => --baseline: unknown strategy "stream"; did you mean "streams"?
      gate --baseline streams --candidate new.yaml => new.yaml: no such file
      gate --baseline . --candidate streams => holds neither a result nor a checkout
      gate --baseline streams --candidate hybrid --tolerance 20 => --tolerance: "20" is not a percentage
      gate --baseline streams --candidate hybrid --pairs 0 => --pairs takes 1 to 100
      gate --baseline streams --candidate hybrid --repeat 3 => gate takes --pairs for --repeat
      gate trim-overrun --baseline streams --candidate hybrid => a gate plays one variant a side
      report . => holds no result.json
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
