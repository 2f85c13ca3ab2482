package dev.fanoutbench.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisUrlTest {
  @Test
  void aFullUrlIsReadAndShownWithoutItsLogin() {
    RedisUrl url = RedisUrl.parse("redis://app:hunter2%40+@one,[::1]:7000/3");

    assertThat(url.seeds())
        .containsExactly(new ServerAddress("one", 6379), new ServerAddress("::1", 7000));
    assertThat(url.access()).isEqualTo(new ServerAccess("app", "hunter2@+", 3, null));
    assertThat(url).hasToString("redis://one:6379,[::1]:7000/3");
    assertThat(url.access().toString()).doesNotContain("hunter2");
  }

  @Test
  void sentinelsHaveAPortAndAPasswordOfTheirOwn() {
    RedisUrl url = RedisUrl.parse("redis-sentinel://:data@one?sentinelPassword=watch#main");

    assertThat(url.access().password()).isEqualTo("data");
    assertThat(url.sentinelAccess().password()).isEqualTo("watch");
    assertThat(url).hasToString("redis-sentinel://one:26379#main");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "http://:hunter2@host",
        "redis://:hunter2@",
        "redis://:hunter2@host:70000",
        "redis://:hunter2%@host",
        "redis://host?password=hunter2",
        "redis://:hunter2@host?ca=ca.pem",
        "redis-sentinel://:hunter2@host"
      })
  void aBadUrlIsRefusedWithoutQuotingItsPassword(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RedisUrl.parse(text))
        .withMessageNotContaining("hunter2")
        .withNoCause();
  }
}
