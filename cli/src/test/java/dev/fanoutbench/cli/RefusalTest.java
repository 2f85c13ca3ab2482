package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Bad input that the program refuses before it starts anything. */
class RefusalTest {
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
          scenarios stedy => did you mean "steady"?
          run --pin node=9999 => the cores here are
          capacity --repeat 2 => capacity does not take --repeat
          gate --baseline streams => --candidate
          gate --baseline stream --candidate hybrid => --baseline: unknown strategy "stream"; did you mean "streams"?
          gate --baseline streams --candidate new.yaml => new.yaml: no such file
          gate --baseline . --candidate streams => holds neither a result nor a checkout
          gate --baseline streams --candidate hybrid --tolerance 20 => --tolerance: "20" is not a percentage
          gate --baseline streams --candidate hybrid --pairs 0 => --pairs takes 1 to 100
          gate --baseline streams --candidate hybrid --repeat 3 => gate takes --pairs instead of --repeat
          gate trim-overrun --baseline streams --candidate hybrid => a gate runs one variant on each side
          report . => holds no result.json
          """)
  void badInputGetsOneLine(String line, String cause) {
    assertThat(ProgramCall.of(line.split(" ", -1)).refusal()).contains(cause);
  }
}
