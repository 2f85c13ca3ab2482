package dev.fanoutbench.loadgen.protocol;

import static dev.fanoutbench.loadgen.protocol.RecordingContext.json;
import static dev.fanoutbench.loadgen.protocol.RecordingContext.resuming;
import static dev.fanoutbench.loadgen.protocol.RecordingContext.template;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GraphQlWsProtocolTest {
  private final RecordingContext client =
      new RecordingContext(
          new GraphQlWsProtocol(
              template("subscription"),
              json("{'after':'{cursor}','n':1}"),
              json("{'user':'{client}'}"),
              resuming("'at':'{cursor}'")));

  @Test
  void subscribesOnlyAfterTheAckAndResumesThroughItsVariables() {
    assertThat(client.open("{'type':'ping','payload':{'a':1}}"))
        .containsExactly(
            "sent {'type':'connection_init','payload':{'user':'7'}}",
            "sent {'type':'pong','payload':{'a':1}}");
    assertThat(
            client.receive(
                "{'type':'connection_ack'}",
                "{'type':'pong'}",
                "{'payload':{'data':{'at':'3','m':'Zq1'}},'id':'room:r1','type':'next'}"))
        .endsWith("subscribed", "Zq1");
    assertThat(client.open("{'type':'connection_ack'}"))
        .endsWith(
            "sent {'type':'subscribe','id':'room:r1','payload':{'query':'subscription','variables':{'after':'3','n':1}}}",
            "subscribed");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
      {'id':'room:r1','type':'error','payload':[{'message':'no'}]}     ; server closed: GraphQL error [{'message':'no'}]
      {'id':'room:r1','type':'complete'}                               ; server closed: the GraphQL subscription completed
      {'id':'room:r1','type':'next','payload':{'errors':['bad Zq1']}}  ; error: GraphQL error ['bad Zq1']
      {'id':'4','type':'next','payload':{'data':'Zq1'}}                     ; 4 ACKNOWLEDGED
      {'type':'ka'}                                                         ; client closed: the server sent a frame that is not graphql-transport-ws
      """)
  void aFrameThatDeliversNothingIsNotCounted(String frame, String event) {
    client.open("{'type':'connection_ack'}");
    assertThat(client.receive(frame)).containsExactly(event);
  }

  @Test
  void aRejectedMutationFailedButOneWithErrorsMayHaveRun() {
    client.open("{'type':'connection_ack'}");
    assertThat(
            client.receive(
                "{'id':'1','type':'error','payload':[1]}",
                "{'id':'2','type':'next','payload':{'errors':[1]}}"))
        .contains("1 FAILED", "2 UNKNOWN");
  }
}
