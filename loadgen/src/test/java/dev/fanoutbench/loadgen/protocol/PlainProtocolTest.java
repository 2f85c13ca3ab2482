package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.resuming;
import static dev.fanoutbench.loadgen.protocol.RecordingContext.template;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainProtocolTest {
  private static final Duration INTERVAL = Duration.ofSeconds(10);

  private static RecordingContext client(
      String cursorPattern, List<FrameScript.Step> handshake, FrameScript.Reply... replies) {
    return new RecordingContext(
        new PlainProtocol(
            resuming(cursorPattern),
            new FrameScript(
                handshake,
                Optional.of(template("resume {cursor}")),
                Optional.of(new FrameScript.Heartbeat(INTERVAL, template("beat {client}"))),
                List.of(replies),
                Optional.of(template("leave {room}")))));
  }

  private static FramePattern pattern(String text, String... captures) {
    return new FramePattern(template(text), Set.of(captures));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'seq':{cursor}  ; {'seq':42,'data':'Zq1'}                         ; 42
      'seq':{cursor}  ; [{'d':'Zq1','seq':1},{'d':'Zq2','seq':2}]       ; 2
      'id':'{cursor}' ; {'id':'1-0,x','data':'Zq1'}                     ; 1-0,x
      {cursor}|       ; 17|Zq1                                          ; 17
      """)
  void aCursorIsExtractedFromItsFrame(String pattern, String frame, String expected) {
    RecordingContext client = client(pattern, List.of());
    client.open(frame, "{'seq':9,'id':'9'} 9| holds no message");
    assertThat(client.cursor).isEqualTo(expected);
  }

  @Test
  void aResumeFrameReplacesTheJoinAndAGapKeepsItsPlaceInABatch() {
    RecordingContext client = client("#{cursor}#", List.of());
    client.cursor = "7";
    client.join = "join";
    assertThat(client.open("Zq1 GAP Zq5"))
        .containsExactly("sent resume 7", "subscribed", "Zq1", "gap", "Zq5");
  }

  @Test
  void everyConnectionGoesThroughTheHandshakeBeforeItJoins() {
    RecordingContext client =
        client(
            "#{cursor}#",
            List.of(
                new FrameScript.Send(template("hello")),
                new FrameScript.Expect(pattern("'session':'{session}'", "session"))),
            new FrameScript.Reply(pattern("ping"), Optional.of(template("pong")), false));
    client.join = "join {room} {session}";
    for (String session : List.of("a", "b")) {
      assertThat(client.open("welcome", "ping")).containsExactly("sent hello", "sent pong");
      assertThat(client.timers).isEmpty();
      assertThat(client.receive("{'session':'" + session + "','other':'x'}"))
          .containsExactly("sent join r1 " + session, "subscribed");
    }
    assertThat(client.fire(INTERVAL)).containsExactly("sent beat 7");
    client.handler.leaveRoom();
    assertThat(client.receive()).containsExactly("sent leave r1");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      'ping':{n}        ; {'ping':42,'x':1}       ; 42
      PING {n}          ; PING a b                ; a b
      {n}|ping          ; 9|ping                  ; 9
      {room}(.*){n}$    ; r1(.*)5$                ; 5
      """)
  void aReplyMayEchoPartOfItsFrame(String when, String frame, String value) {
    RecordingContext client =
        client(
            "#{cursor}#",
            List.of(),
            new FrameScript.Reply(pattern(when, "n"), Optional.of(template("pong {n}")), false));
    assertThat(client.open("other", frame)).containsExactly("subscribed", "sent pong " + value);
  }

  @Test
  void onlyTheFirstReplyAppliesAndNeverToAMessage() {
    RecordingContext client =
        client(
            "#{cursor}#",
            List.of(),
            new FrameScript.Reply(pattern("bye"), Optional.empty(), true),
            new FrameScript.Reply(pattern("b"), Optional.of(template("ok")), false));
    assertThat(client.open("bye Zq1", "bye")).containsExactly("subscribed", "Zq1", "reconnect");
  }

  @Test
  void aMessageDuringTheHandshakeShowsThatTheClientIsSubscribed() {
    RecordingContext client =
        client("#{cursor}#", List.of(new FrameScript.Expect(pattern("ready"))));
    assertThat(client.open("Zq1 #1#")).containsExactly("subscribed", "Zq1");
    assertThat(client.cursor).isEqualTo("1");
  }
}
