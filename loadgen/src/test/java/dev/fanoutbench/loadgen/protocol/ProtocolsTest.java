package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests how a client handles frames that the example servers never send. */
class ProtocolsTest implements ProtocolContext {
  private static final BytePattern MARKER = new BytePattern("Zq");

  private final List<String> events = new ArrayList<>();
  private String cursor;

  private List<String> receive(Protocol protocol, String... frames) {
    Protocol.Handler handler = protocol.newHandler(this);
    handler.onOpen();
    for (String frame : frames) {
      byte[] bytes = frame.replace('\'', '"').getBytes(UTF_8);
      handler.onData(bytes, 0, bytes.length);
    }
    return events;
  }

  private static PlainProtocol plain(String pattern) {
    return new PlainProtocol(
        Optional.of(
            new PlainProtocol.Resume(
                new CursorPattern(pattern.replace('\'', '"')),
                Optional.empty(),
                Optional.of(Template.of("resume {cursor}")))),
        Optional.of(new BytePattern("GAP")));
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
    receive(plain(pattern), frame, "{'seq':9,'id':'9'} 9| holds no message");

    assertThat(cursor).isEqualTo(expected);
  }

  @Test
  void aResumeFrameReplacesTheJoinAndAGapKeepsItsPlaceInABatch() {
    cursor = "7";

    assertThat(receive(plain("#{cursor}#"), "Zq1 GAP Zq5"))
        .containsExactly("sent resume 7", "subscribed", "Zq1", "gap", "Zq5");
  }

  @Test
  void anotherServerOfTheNodesFormatMayBatchAndGreet() {
    assertThat(
            receive(
                new FanoutProtocol(false),
                "{ 'cursor': '0-0', 'type': 'subscribed' }",
                "{'type':'message','id':'1-0','data':'welcome'}",
                "{'type':'message','id':'2-0','data':'Zq1 Zq2'}",
                "[{'type':'gap'},{'data':'Zq3','id':'3-0','type':'message'}]"))
        .containsExactly("joined", "subscribed", "Zq1", "Zq2", "gap", "Zq3");
    assertThat(cursor).isEqualTo("3-0");
  }

  @Test
  void socketIoSendsItsCredentialsAndAnswersPings() {
    Protocol protocol =
        new SocketIoProtocol(Map.of("token", new Template("${T}", Map.of("T", "abc"))));

    assertThat(receive(protocol, "0{}", "40{'sid':'s','pid':'p'}", "2", "42['m','Zq1','5-0']"))
        .containsExactly("sent 40{\"token\":\"abc\"}", "subscribed", "joined", "sent 3", "Zq1");
    assertThat(cursor).isEqualTo("5-0");
  }

  @Override
  public boolean resumes() {
    return true;
  }

  @Override
  public String cursor() {
    return cursor;
  }

  @Override
  public int findMarker(byte[] bytes, int from, int to) {
    return MARKER.indexIn(bytes, from, to);
  }

  @Override
  public void send(String frame) {
    events.add("sent " + frame);
  }

  @Override
  public void send(Template frame) {
    send(frame.fill(Map.of(Placeholders.CURSOR, cursor)));
  }

  @Override
  public void sendJoin() {
    events.add("joined");
  }

  @Override
  public void disconnect(String reason) {
    events.add(reason);
  }

  @Override
  public void onSubscribed(String given) {
    events.add("subscribed");
  }

  @Override
  public void onId(byte[] bytes, int from, int to) {
    cursor = new String(bytes, from, to - from, UTF_8);
  }

  @Override
  public void onMessage(byte[] bytes, int from, int to) {
    events.add(new String(bytes, from, 3, UTF_8));
  }

  @Override
  public void onGap(String reason) {
    events.add("gap");
  }
}
