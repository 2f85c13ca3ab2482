package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Every strategy on each server binary that {@value #VARIABLE} lists, separated as in PATH. */
@ParameterizedClass
@MethodSource("serversAndCombinations")
@EnabledIfEnvironmentVariable(
    named = ServersIT.VARIABLE,
    matches = ".+",
    disabledReason = "set " + ServersIT.VARIABLE + " to the servers to try, separated by colons")
class ServersIT extends DeploymentFixture {
  static final String VARIABLE = "FANOUT_BENCH_TEST_SERVERS";

  @Parameter(0)
  Path server;

  @Parameter(1)
  NodeCombination combination;

  static Stream<Arguments> serversAndCombinations() {
    return Stream.of(System.getenv(VARIABLE).split(File.pathSeparator, -1))
        .map(Path::of)
        .flatMap(server -> NodeCombination.eachStrategy().map(each -> Arguments.of(server, each)));
  }

  @BeforeEach
  void startServer() throws Exception {
    redis = closing(TestRedis.start(TestRedis.spec(server, Map.of())));
  }

  @Test
  void messagesFlow() throws Exception {
    assertDeliversAndResumes(combination, redis.url());
  }

  /** A blocked XREADGROUP fails differently from one server to the next. */
  @Test
  void aRoomOutlivesAFlushAndThenARestart() throws Exception {
    Backplane backplane = combination.backplane(redis.url()).withRetry(Retry.DEDUPLICATED);
    TestClient client = join(start(combination.node(backplane)));
    client.send("seen");
    assertThat(client.next()).isEqualTo("seen");

    redis.call("FLUSHALL");
    if (combination.hasStream()) {
      assertThat(client.next()).isEqualTo("<gap reset>");
    }
    assertThat(awaitRecovery(client)).isEmpty();

    redis.call("SAVE");
    redis.crashAndRestart();
    assertThat(awaitRecovery(client)).isEmpty();
  }
}
