package dev.fanoutbench.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.process.Ports;
import dev.fanoutbench.testbed.redis.RedisServer;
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
class AnnouncedAddressTest extends DeploymentFixture {
  private static SelfSigned right;
  private static SelfSigned wrong;
  private static Path bothTrusted;

  @Parameter Driver driver;

  @BeforeAll
  static void createCertificates() throws Exception {
    right = SelfSigned.create("dns:localhost");
    wrong = SelfSigned.create("dns:other.invalid");
    bothTrusted =
        Files.writeString(
            TestRedis.workspace().newFolder("tls").resolve("ca.pem"),
            Files.readString(right.certificate()) + Files.readString(wrong.certificate()));
  }

  @Test
  void aClusterMayShowTheNameInTheUrl() throws Exception {
    int port = startCluster();

    assertServes("rediss://localhost:" + port + "?ca=" + bothTrusted);
  }

  @Test
  void anAddressInTheUrlMustBeInTheCertificateItself() throws Exception {
    String url = "rediss://127.0.0.1:" + startCluster() + "?ca=" + bothTrusted;

    assertThatIOException().isThrownBy(() -> assertServes(url)).withMessageContaining("127.0.0.1");
  }

  @Test
  void aSentinelsMasterMayShowTheNameInTheUrl() throws Exception {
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
      Peer peer = join(start(new Combination(strategy, driver, Sockets.NETTY).node(url)));
      peer.send("hello");
      assertThat(peer.next()).isEqualTo("hello");
    }
  }

  private int startCluster() throws Exception {
    int port = Ports.free();
    Map<String, String> settings = tls(port, right);
    settings.put("tls-cluster", "yes");
    settings.put("cluster-announce-ip", "127.0.0.1");
    useOneMemberCluster(settings);
    return port;
  }

  private String startSentinel(SelfSigned ofMaster) throws Exception {
    int masterPort = Ports.free();
    useOwnRedis(tls(masterPort, ofMaster));
    int port = Ports.free();
    List<String> config = new ArrayList<>();
    config.add("sentinel monitor main 127.0.0.1 " + masterPort + " 1");
    config.add("tls-replication yes");
    tls(port, right).forEach((name, value) -> config.add(name + " " + value));
    closing(RedisServer.startSentinel("sentinel", TestRedis.spec(Map.of()), config));
    return "rediss-sentinel://localhost:" + port + "?ca=" + bothTrusted + "#main";
  }

  private static Map<String, String> tls(int port, SelfSigned identity) {
    return new HashMap<>(
        Map.of(
            "tls-port", Integer.toString(port),
            "tls-cert-file", "\"" + identity.certificate() + "\"",
            "tls-key-file", "\"" + identity.key() + "\"",
            "tls-ca-cert-file", "\"" + bothTrusted + "\"",
            "tls-auth-clients", "no"));
  }
}
