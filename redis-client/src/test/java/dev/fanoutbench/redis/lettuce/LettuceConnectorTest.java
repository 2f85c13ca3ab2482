package dev.fanoutbench.redis.lettuce;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.redis.ServerAccess;
import dev.fanoutbench.redis.ServerAddress;
import io.lettuce.core.RedisConnectionException;
import io.lettuce.core.RedisURI;
import io.lettuce.core.StaticCredentialsProvider;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource({"fanout, secret", ", secret", ","})
  void credentialsAreAtHandSoThatTheLoginStaysOnTheEventLoop(String user, String password) {
    RedisURI uri =
        LettuceConnector.uri(
            new ServerAddress("127.0.0.1", 6379), new ServerAccess(user, password, 0, null));

    assertThat(uri.getCredentialsProviderAsync()).isInstanceOf(StaticCredentialsProvider.class);
  }
}
