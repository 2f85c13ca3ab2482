package dev.fanoutbench.impl.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RouteTest {
  @ParameterizedTest
  @CsvSource({
    "typing-*, typing-42, true",
    "typing-*, typing-, true",
    "typing-*, not-typing-42, false",
    "lobby, lobby, true",
    "lobby, lobby2, false",
    "a.b, axb, false",
    "*.jobs, a.jobs.jobs, true",
    "a*b*c, a-b-c, true",
    "a*b*c, a-c-b, false",
    "ab*ba, aba, false"
  })
  void aStarStandsForAnyRunOfCharacters(String rooms, String room, boolean matches) {
    assertThat(new Route(rooms, Strategy.PUBSUB).matches(room)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(strings = {"typing-*", "=pubsub", "a b=pubsub", "a=kafka", "a=pubsub=streams"})
  void aMalformedRouteIsRefused(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> Route.parse(text));
  }
}
