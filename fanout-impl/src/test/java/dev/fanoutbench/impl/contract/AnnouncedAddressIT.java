package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.testing.SelfSignedCertificate;
import dev.fanoutbench.infra.testing.TestRedis;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** TLS to masters that are announced by IP address, and whose certificates hold only a name. */
@ParameterizedClass
@EnumSource(Driver.class)
class AnnouncedAddressIT extends DeploymentFixture {
  private static SelfSignedCertificate right;
  private static SelfSignedCertificate wrong;
  private static Path bothTrusted;

  @Parameter Driver driver;

  @BeforeAll
  static void createCertificates() throws Exception {
    right = SelfSignedCertificate.create("dns:localhost");
    wrong = SelfSignedCertificate.create("dns:other.invalid");
    bothTrusted =
        Files.writeString(
            TestRedis.workspace().newFolder("tls").resolve("ca.pem"),
            Files.readString(right.certificate()) + Files.readString(wrong.certificate()));
  }

  @Test
  void aClusterMembersCertificateMayMatchTheHostNameInTheUrl() throws Exception {
    int port = startCluster();

    assertServes("rediss://localhost:" + port + "?ca=" + bothTrusted);
  }

  @Test
  void anAddressInTheUrlMustBeInTheCertificateItself() throws Exception {
    String url = "rediss://127.0.0.1:" + startCluster() + "?ca=" + bothTrusted;

    assertThatIOException().isThrownBy(() -> assertServes(url)).withMessageContaining("127.0.0.1");
  }

  @Test
  void aSentinelMastersCertificateMayMatchTheHostNameInTheUrl() throws Exception {
    assertServes(startSentinel(right));
  }

  @Test
  void anAnnouncedMasterWithAnotherNameIsRefused() throws Exception {
    String url = startSentinel(wrong);

    assertThatIOException()
        .isThrownBy(() -> assertServes(url))
        .withMessageContaining("No subject alternative names matching IP address 127.0.0.1");
  }

  private void assertServes(String url) throws Exception {
    for (Strategy strategy : List.of(Strategy.PUBSUB_SHARDED, Strategy.STREAMS)) {
      TestClient client =
          join(start(new NodeCombination(strategy, driver, Sockets.NETTY).node(url)));
      client.send("hello");
      assertThat(client.next()).isEqualTo("hello");
    }
  }

  private int startCluster() throws Exception {
    int port = FreePorts.next();
    Map<String, String> settings = tls(port, right);
    settings.put("tls-cluster", "yes");
    settings.put("cluster-announce-ip", "127.0.0.1");
    useOneMemberCluster(settings);
    return port;
  }

  private String startSentinel(SelfSignedCertificate ofMaster) throws Exception {
    int masterPort = FreePorts.next();
    useOwnRedis(tls(masterPort, ofMaster));
    int port = FreePorts.next();
    List<String> config = new ArrayList<>();
    config.add("sentinel monitor main 127.0.0.1 " + masterPort + " 1");
    config.add("tls-replication yes");
    tls(port, right).forEach((name, value) -> config.add(name + " " + value));
    closing(RedisServer.startSentinel("sentinel", TestRedis.spec(Map.of()), config));
    return "rediss-sentinel://localhost:" + port + "?ca=" + bothTrusted + "#main";
  }

  private static Map<String, String> tls(int port, SelfSignedCertificate identity) {
    return new HashMap<>(
        Map.of(
            "tls-port", Integer.toString(port),
            "tls-cert-file", "\"" + identity.certificate() + "\"",
            "tls-key-file", "\"" + identity.key() + "\"",
            "tls-ca-cert-file", "\"" + bothTrusted + "\"",
            "tls-auth-clients", "no"));
  }
}
