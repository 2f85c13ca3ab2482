package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.testing.DocPages;
import dev.fanoutbench.infra.testing.SelfSignedCertificate;
import dev.fanoutbench.infra.testing.TestWaits;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Passwords, ACL users and TLS. */
@ParameterizedClass
@EnumSource(Driver.class)
class AccessIT extends NodeFixture {
  private static final String PASSWORD = "hunter2@:/%+";
  private static final String PASSWORD_IN_URL = "hunter2%40%3A%2F%25+";

  private static SelfSignedCertificate identity;

  @Parameter Driver driver;

  @BeforeAll
  static void createCertificate() throws Exception {
    identity = SelfSignedCertificate.create();
  }

  @Test
  void aPasswordWorksAcrossARedisRestartAndIsNeverPrinted() throws Exception {
    useOwnRedis(Map.of("requirepass", PASSWORD));
    NodeProcess node = closing(NodeProcess.start(withLogin(":" + PASSWORD_IN_URL), flags()));
    TestClient client = join(node.port(), room);
    assertEcho(client);

    redis.call("SAVE");
    redis.server().kill();
    eventually().until(() -> node.output().contains("Redis does not serve the room"));
    redis.server().restart();
    redis.add(room, "back");

    assertThat(client.next()).isEqualTo("back");
    assertThat(node.child().terminate(TestWaits.TIMEOUT)).hasValue(0);
    assertThat(node.output()).contains(redis.url()).doesNotContain("hunter2");
  }

  @Test
  void aWrongPasswordIsExit2AndIsNotPrinted() throws Exception {
    useOwnRedis(Map.of("requirepass", "another"));
    String url = withLogin(":" + PASSWORD_IN_URL);

    assertThat(closing(NodeProcess.launch(url, FreePorts.next(), flags())).awaitRefusal())
        .contains("WRONGPASS")
        .doesNotContain("hunter2");
  }

  @Test
  void aMissingPasswordIsRefusedAtTheStart() throws Exception {
    useOwnRedis(Map.of("requirepass", PASSWORD));

    assertThatIOException()
        .isThrownBy(() -> start(node(Strategy.STREAMS, redis.url())))
        .withMessageContaining("NOAUTH");
  }

  @ParameterizedTest
  @EnumSource(Strategy.class)
  void anAclUserNeedsOnlyTheDocumentedRights(Strategy strategy) throws Exception {
    useOwnRedis(Map.of("requirepass", "not-for-the-node"));
    if (strategy.needsReplicas()) {
      closing(redis.startReplica());
    }
    String rules = DocPages.block("redis.md", "ACL SETUSER").split(">\\S+", 2)[1].strip();
    String url = urlOfNewUser((Object[]) rules.split("\\s+", -1));
    Backplane backplane =
        Backplane.of(url, strategy).withDriver(driver).withRetry(Retry.DEDUPLICATED);
    FanoutNode node = start(FanoutNode.builder(backplane));

    assertEcho(join(node));
    assertEcho(join(node.port(), room + ".second"));
    node.close();

    assertThat(redis.call("ACL", "LOG").list()).map(each -> each.field("object").text()).isEmpty();
  }

  @Test
  void aUserWhoMayNotUnblockAReadStillGetsNewRooms() throws Exception {
    String url = urlOfNewUser("~*", "&*", "+@all", "-client");
    FanoutNode node = start(node(Strategy.STREAMS, url));
    TestClient first = join(node);

    assertEcho(join(node.port(), room + ".second"));
    assertEcho(first);
  }

  @Test
  void theUrlChoosesTheDatabase() throws Exception {
    useOwnRedis();

    assertEcho(join(start(node(Strategy.STREAMS, redis.url() + "/3"))));

    assertThat(redis.server().info("db3")).startsWith("keys=1,");
    assertThat(redis.server().info("db0")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"PUBSUB", "STREAMS"})
  void tlsWorksWithATrustedCertificateAndAPassword(Strategy strategy) throws Exception {
    String url = startTlsRedis("127.0.0.1") + "?ca=" + identity.certificate();

    assertEcho(join(start(node(strategy, url))));
  }

  @Test
  void tlsRefusesAnUntrustedCertificate() throws Exception {
    String url = startTlsRedis("127.0.0.1");

    assertThat(closing(NodeProcess.launch(url, FreePorts.next(), flags())).awaitRefusal())
        .contains("certification path")
        .doesNotContain("hunter2");
  }

  @Test
  void tlsRefusesACertificateForAnotherHost() throws Exception {
    String url = startTlsRedis("localhost") + "?ca=" + identity.certificate();

    assertThatIOException()
        .isThrownBy(() -> start(node(Strategy.STREAMS, url)))
        .withMessageContaining("matching localhost");
  }

  private String startTlsRedis(String host) throws Exception {
    int port = FreePorts.next();
    useOwnRedis(
        Map.of(
            "requirepass",
            PASSWORD,
            "tls-port",
            Integer.toString(port),
            "tls-cert-file",
            "\"" + identity.certificate() + "\"",
            "tls-key-file",
            "\"" + identity.key() + "\"",
            "tls-auth-clients",
            "no"));
    return "rediss://:" + PASSWORD_IN_URL + "@" + host + ":" + port;
  }

  private String withLogin(String login) {
    return redis.url().replace("//", "//" + login + "@");
  }

  private FanoutNode.Builder node(Strategy strategy, String url) {
    return new NodeCombination(strategy, driver, Sockets.NETTY).node(url);
  }

  private List<String> flags() {
    return new NodeCombination(Strategy.STREAMS, driver, Sockets.NETTY).flags();
  }

  private static void assertEcho(TestClient client) throws Exception {
    client.send("hello");
    assertThat(client.next()).isEqualTo("hello");
  }
}
