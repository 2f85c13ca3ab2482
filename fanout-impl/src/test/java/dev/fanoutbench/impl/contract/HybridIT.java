package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.impl.contract.TestTexts.numbered;
import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.testing.TestWaits;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code hybrid} uses notifications for low latency, and the stream for correctness. */
@ParameterizedClass
@EnumSource(Driver.class)
class HybridIT extends NodeFixture {
  /** The poll interval of one second, plus two seconds for a busy machine. */
  private static final Duration DELAYED_AT_MOST = Duration.ofSeconds(3);

  @Parameter Driver driver;

  @Test
  void aNotificationIsForwardedWithoutAReadOfTheStream() throws Exception {
    TestClient client = join(start(node(urlOfNewUser("~*", "&*", "+@all"))));
    changeUser("-xrange", "-xinfo");

    client.send(numbered(1, 100));

    assertThat(client.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void anEntryWithoutANotificationIsOnlyDelayed() throws Exception {
    TestClient client = join(start(node(redis.url())));

    redis.add(room, "plain");

    eventually().atMost(TestWaits.promised(DELAYED_AT_MOST)).until(() -> !client.isQuiet());
    assertThat(client.next()).isEqualTo("plain");
  }

  @Test
  void aNotificationDoesNotOvertakeAnEntryThatHadNone() throws Exception {
    TestClient client = join(start(node(redis.url())));
    FanoutPublisher publisher = publisher(backplane(redis.url()));

    for (int i = 1; i < 100; i += 2) {
      redis.add(room, "m" + i);
      publish(publisher, List.of("m" + (i + 1)));
    }

    assertThat(client.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void aRoomWorksThoughNoNotificationEverArrives() throws Exception {
    TestClient client = join(start(node(urlOfNewUser("~*", "resetchannels", "+@all"))));

    client.send(numbered(1, 100));

    assertThat(client.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void otherTextsOnTheNotificationChannelReachNoClient() throws Exception {
    TestClient client = join(start(node(redis.url())));

    for (String text :
        List.of("", "hello", "1-1 1-0 stale", "\"} " + client.cursor() + " bad ID")) {
      assertThat(redis.call("PUBLISH", "ws:notify:" + room, text).number()).isEqualTo(1);
    }
    client.send("real");

    assertThat(client.next()).isEqualTo("real");
  }

  private Backplane backplane(String url) {
    return Backplane.of(url, Strategy.HYBRID).withDriver(driver);
  }

  private FanoutNode.Builder node(String url) {
    return FanoutNode.builder(backplane(url));
  }
}
