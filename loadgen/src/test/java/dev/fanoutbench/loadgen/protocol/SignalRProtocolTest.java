package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.json;
import static dev.fanoutbench.loadgen.protocol.RecordingContext.template;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignalRProtocolTest {
  private static final String END = "\u001e";
  private static final String HANDSHAKE = "{}" + END;
  private static final String JOINED = "{'type':3,'invocationId':'join:r1'}" + END;
  private static final String GRANTED = "{'connectionToken':'t','useStatefulReconnect':true}";

  private static RecordingContext client(boolean stateful) {
    return new RecordingContext(
        new SignalRProtocol(
            Optional.of(template("Join")),
            Optional.empty(),
            json("['{room}']"),
            Optional.of(template("Send")),
            stateful,
            MessageReader.WITHOUT_RESUME));
  }

  private static String message(int number) {
    return "{'type':1,'target':'m','arguments':['Zq" + number + "']}" + END;
  }

  private static RecordingContext inSession() {
    RecordingContext client = client(true);
    client.open(GRANTED);
    assertThat(client.handler.continuesAttempt()).isTrue();
    assertThat(client.open(HANDSHAKE, JOINED, message(1)))
        .contains("sent {'protocol':'json','version':2}" + END)
        .endsWith("subscribed", "Zq1");
    return client;
  }

  @Property(seed = "1", tries = 50)
  void recordsMayBeSplitAndBatchedAnywhere(@ForAll long seed) {
    RecordingContext client = client(false);
    assertThat(client.open()).endsWith("sent {'protocol':'json','version':1}" + END);
    assertThat(
            client.receiveInPieces(
                HANDSHAKE
                    + message(1)
                    + JOINED
                    + "{'type':6}"
                    + END
                    + "{'type':99}"
                    + END
                    + message(2),
                seed))
        .containsExactly(
            "sent {'type':6}" + END,
            "sent {'type':1,'invocationId':'join:r1','target':'Join','arguments':['r1']}" + END,
            "subscribed",
            "Zq1",
            "Zq2");
    assertThat(client.fire(Duration.ofSeconds(15))).containsExactly("sent {'type':6}" + END);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      {'type':3,'invocationId':'join:r1','error':'no'} ; server closed: SignalR invocation error: no
      {'type':7,'error':'timeout'}                  ; server closed: SignalR close message timeout
      {'type':3,'invocationId':'4','result':'Zq1'}  ; 4 ACKNOWLEDGED
      {'type':3,'invocationId':'4','error':'Zq1'}   ; 4 UNKNOWN
      """)
  void answersAndErrorsAreNoMessages(String record, String event) {
    assertThat(client(false).open(HANDSHAKE, record + END))
        .endsWith(event)
        .doesNotContain("Zq1", "subscribed");
  }

  @Test
  void aJoinMayReturnMessages() {
    assertThat(client(false).open(HANDSHAKE, JOINED.replace("}", ",'result':['Zq1']}")))
        .endsWith("subscribed", "Zq1");
  }

  @Test
  void aStatefulReconnectSkipsWhatTheServerRepeats() {
    RecordingContext client = inSession();
    assertThat(client.fire(Duration.ofSeconds(1)))
        .containsExactly("sent {'type':8,'sequenceId':2}" + END);
    ConnectOptions options = client.handler.connectOptions();
    assertThat(options.sameNode()).isTrue();
    assertThat(options.query()).containsEntry("id", "t");
    assertThat(client.open("{'type':9,'sequenceId':2}" + END, message(1), message(2)))
        .endsWith("sent {'type':9,'sequenceId':2}" + END, "subscribed", "Zq2");
  }

  @Test
  void aSessionThatIsGoneIsReplacedAndReportedAsAGap() {
    RecordingContext client = inSession();
    client.handler.connectOptions();
    assertThat(client.handler.continuesAttempt()).isTrue();
    client.open(GRANTED);
    assertThat(client.open(HANDSHAKE, JOINED)).endsWith("subscribed", "gap");
  }

  @Test
  void aHubThatGrantsNoSessionIsNamed() {
    RecordingContext client = client(true);
    assertThat(client.open("{'connectionToken':'t'}"))
        .containsExactly("client closed: the hub does not allow stateful reconnects");
    assertThat(client.handler.continuesAttempt()).isFalse();
  }
}
