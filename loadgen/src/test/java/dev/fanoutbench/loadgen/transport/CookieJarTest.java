package dev.fanoutbench.loadgen.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CookieJarTest {
  private final CookieJar jar = new CookieJar();

  @Test
  void aCookieGoesOnlyToItsPath() {
    jar.store("route=a; Path=/; HttpOnly; Max-Age=600", "/chat/ws");
    jar.store("near=b", "/chat/ws");
    assertThat(jar.headerFor("/chat/other", "")).isEqualTo("route=a; near=b");
    assertThat(jar.headerFor("/chatter", "")).isEqualTo("route=a");
  }

  @Test
  void aCookieReplacesItsEarlierValueAndTheTargetFiles() {
    jar.store("session=1", "/");
    jar.store("session=2", "/");
    assertThat(jar.headerFor("/", "theme=dark; session=0")).isEqualTo("theme=dark; session=2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a=; Max-Age=0", "a=; Expires=Thu, 01 Jan 1970 00:00:00 GMT"})
  void aServerCanDeleteACookie(String header) {
    jar.store("a=1", "/");
    jar.store(header, "/");
    assertThat(jar.headerFor("/", "")).isEmpty();
  }

  @Test
  void onlyTheNewestFiftyAreKept() {
    IntStream.range(0, 60).forEach(i -> jar.store("c" + i + "=x", "/"));
    assertThat(jar.headerFor("/", "").split("; ", -1)).hasSize(50).startsWith("c10=x");
  }
}
