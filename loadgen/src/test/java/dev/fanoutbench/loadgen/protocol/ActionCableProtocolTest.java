package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.json;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class ActionCableProtocolTest {
  private static final String SUBSCRIBE =
      "sent {'command':'subscribe','identifier':'{\\'channel\\':\\'Chat\\',\\'room\\':\\'r1\\'}'}";
  private static final Duration RETRY = Duration.ofMillis(500);

  private final RecordingContext client =
      new RecordingContext(
          new ActionCableProtocol(
              json("{'channel':'Chat','room':'{room}'}"), MessageReader.WITHOUT_RESUME));

  @Test
  void repeatsItsSubscriptionUntilItIsConfirmed() {
    assertThat(client.open("{'type':'welcome'}")).containsExactly(SUBSCRIBE, "silence 6000");
    assertThat(client.fire(RETRY)).containsExactly(SUBSCRIBE);
    assertThat(
            client.receive(
                "{'type':'confirm_subscription'}",
                "{'type':'ping','message':1}",
                "{'message':{'type':'disconnect','m':'Zq1'}}"))
        .containsExactly("subscribed", "Zq1");
    assertThat(client.fire(RETRY)).isEmpty();
  }

  @Test
  void aRejectionAndADisconnectAreTheServersCloses() {
    assertThat(
            client.open(
                "{'type':'reject_subscription'}",
                "{'type':'disconnect','reason':'server_restart','reconnect':true}"))
        .containsExactly(
            "server closed: Action Cable rejected the subscription",
            "server closed: Action Cable disconnect: server_restart");
  }
}
