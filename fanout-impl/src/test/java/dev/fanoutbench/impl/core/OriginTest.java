package dev.fanoutbench.impl.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OriginTest {
  @ParameterizedTest
  @CsvSource(
      textBlock =
          """
          https://app.example,     https://app.example,              true
          HTTPS://App.Example,     https://app.example,              true
          https://app.example:443, https://APP.example,              true
          http://app.example,      http://app.example:80,            true
          http://[::1]:3000,       http://[::1]:3000,                true
          capacitor://localhost,   capacitor://localhost,            true
          null,                    null,                             true
          https://app.example,     null,                             false
          https://app.example,     '',                               false
          https://app.example,     http://app.example,               false
          https://app.example,     http://app.example:443,           false
          https://app.example,     https://app.example:80,           false
          https://app.example,     https://app.example:4430,         false
          https://app.example,     https://app.example.evil.example, false
          https://app.example,     https://evilapp.example,          false
          https://app.example,     https://sub.app.example,          false
          https://app.example,     https://app.example@evil.example, false
          https://app.example,     https://evil.example@app.example, false
          https://app.example,     https://appxexample,              false
          """)
  void schemeHostAndPortMustAllMatch(String allowed, String header, boolean admitted) {
    ClientLimits limits =
        new ClientLimits(
            128, 1024, Duration.ZERO, 1, NodeCapacity.DEFAULT, Set.of(Origin.parse(allowed)));

    assertThat(limits.allowsOrigin(header)).isEqualTo(admitted);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "*",
        "app.example",
        "localhost:3000",
        "https://",
        "https://*.example",
        "https://app.example/",
        "https://app.example:0",
        "https://app.example:65536",
        "https://a.example,https://b.example",
        "https://bücher.example"
      })
  void aMalformedOriginIsAnErrorThatShowsTheForm(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Origin.parse(text))
        .withMessageContainingAll("SCHEME://HOST[:PORT]", '"' + text + '"');
  }
}
