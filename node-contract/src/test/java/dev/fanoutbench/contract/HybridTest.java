package dev.fanoutbench.contract;

import static dev.fanoutbench.contract.Patience.eventually;
import static dev.fanoutbench.contract.Texts.numbered;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Notifications make {@code hybrid} fast, and the stream makes it right. */
@ParameterizedClass
@EnumSource(Driver.class)
class HybridTest extends NodeFixture {
  /** The poll's second, and two more for a busy machine. */
  private static final Duration DELAYED_AT_MOST = Duration.ofSeconds(3);

  @Parameter Driver driver;

  @Test
  void aNotificationIsForwardedWithoutAReadOfTheStream() throws Exception {
    Peer peer = join(start(node(urlOfNewUser("~*", "&*", "+@all"))));
    changeUser("-xrange", "-xinfo");

    peer.send(numbered(1, 100));

    assertThat(peer.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void anEntryWithoutANotificationIsOnlyDelayed() throws Exception {
    Peer peer = join(start(node(redis.url())));

    redis.add(room, "plain");

    eventually().atMost(DELAYED_AT_MOST).until(() -> !peer.isQuiet());
    assertThat(peer.next()).isEqualTo("plain");
  }

  @Test
  void aNotificationDoesNotOvertakeAnEntryThatHadNone() throws Exception {
    Peer peer = join(start(node(redis.url())));
    FanoutPublisher publisher = publisher(backplane(redis.url()));

    for (int i = 1; i < 100; i += 2) {
      redis.add(room, "m" + i);
      publish(publisher, List.of("m" + (i + 1)));
    }

    assertThat(peer.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void aRoomWorksThoughNoNotificationEverArrives() throws Exception {
    Peer peer = join(start(node(urlOfNewUser("~*", "resetchannels", "+@all"))));

    peer.send(numbered(1, 100));

    assertThat(peer.take(100)).isEqualTo(numbered(1, 100));
  }

  @Test
  void otherTextsOnTheNotificationChannelReachNoClient() throws Exception {
    Peer peer = join(start(node(redis.url())));

    for (String text : List.of("", "hello", "1-1 1-0 stale", "\"} " + peer.cursor() + " bad ID")) {
      assertThat(redis.call("PUBLISH", "ws:notify:" + room, text).number()).isEqualTo(1);
    }
    peer.send("real");

    assertThat(peer.next()).isEqualTo("real");
  }

  private Backplane backplane(String url) {
    return Backplane.of(url, Strategy.HYBRID).withDriver(driver);
  }

  private FanoutNode.Builder node(String url) {
    return FanoutNode.builder(backplane(url));
  }
}
