package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.template;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SocketIoProtocolTest {
  private static RecordingContext client(String namespace) {
    return new RecordingContext(
        new SocketIoProtocol(
            template(namespace), Map.of("user", template("u{client}")), Optional.empty()));
  }

  @Test
  void sendsItsCredentialsAndAnswersPings() {
    RecordingContext client = client("/");
    assertThat(
            client.open(
                "0{'pingInterval':300,'pingTimeout':200}",
                "40{'sid':'s','pid':'p'}",
                "2",
                "6",
                "42['m','Zq1','5-0']"))
        .containsExactly("silence 500", "sent 40{'user':'u7'}", "subscribed", "sent 3", "Zq1");
    assertThat(client.cursor).isEqualTo("5-0");
  }

  @Test
  void everyPacketNamesTheNamespace() {
    RecordingContext client = client("/{room}");
    client.join = "42['join']";
    assertThat(client.open("0{}", "40{'sid':'main'}")).containsExactly("sent 40/r1,{'user':'u7'}");
    assertThat(client.receive("40/r1,{'sid':'s'}", "42/r1,12['m','Zq1']"))
        .containsExactly("subscribed", "sent 42/r1,['join']", "Zq1", "sent 43/r1,12[]");
    assertThat(client.handler.publishFrame("42[1]", "1")).isEqualTo("42/r1,[1]");
    assertThat(client.receive("41/r1,"))
        .containsExactly("server closed: Socket.IO disconnect packet 41/r1,");
  }

  @Test
  void aRefusalShowsTheServersMessage() {
    assertThat(client("/x").open("0{}", "44/x,{'message':'Invalid namespace'}"))
        .endsWith(
            "server closed: refused the connection with 44/x,{'message':'Invalid namespace'}");
  }

  @Test
  void aBinaryEventMovesTheCursorOnlyOnceItsAttachmentsHaveCome() {
    RecordingContext client = client("/");
    client.open("0{}", "40{'pid':'p'}", "42['m','Zq1','1-0']");
    assertThat(client.receive("452-['m',{'_placeholder':true,'num':0},'2-0']", "41")).isEmpty();
    assertThat(client.cursor).isEqualTo("1-0");
    assertThat(client.receive("Zq2", "2")).containsExactly("Zq2", "sent 3");
    assertThat(client.cursor).isEqualTo("2-0");
  }

  @Test
  void anAcknowledgementDoesNotMoveTheCursor() {
    RecordingContext client = client("/");
    client.open("0{}", "40{'pid':'p'}", "42['m','Zq1','1-0']", "431[null,'joined']");
    assertThat(client.cursor).isEqualTo("1-0");
  }

  @Test
  void aSessionThatIsNotRecoveredIsAGap() {
    RecordingContext client = client("/");
    client.open("0{}", "40{'pid':'p'}", "42['m','Zq1','1-0']");
    assertThat(client.open("0{}", "42['m','Zq2','2-0']", "40{'pid':'p'}"))
        .containsExactly("sent 40{'user':'u7','pid':'p','offset':'1-0'}", "subscribed", "Zq2");
    assertThat(client.open("0{}", "40{'pid':'q'}")).endsWith("subscribed", "gap");
  }
}
