package dev.fanoutbench.redis.lettuce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.lettuce.core.RedisConnectionException;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;

class LettuceConnectorTest {
  @Test
  void aConnectIsRetriedOnlyUntilItsFailureCarriesTheServersReason() {
    Iterator<String> reasons =
        List.of("RedisHandshakeHandler not registered", "NOAUTH", "not asked for").iterator();

    assertThatIOException()
        .isThrownBy(
            () ->
                LettuceConnector.connectWithRetry(
                    () -> {
                      throw new RedisConnectionException(
                          "Unable to connect", new IllegalStateException(reasons.next()));
                    }))
        .withRootCauseInstanceOf(IllegalStateException.class)
        .withStackTraceContaining("NOAUTH");
    assertThat(reasons).hasNext();
  }
}
