package dev.fanoutbench.loadgen.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class FanoutProtocolTest {
  @Test
  void anotherServerOfTheNodesFormatMayBatchAndGreet() {
    RecordingContext client = new RecordingContext(new FanoutProtocol(false));
    client.join = "join";
    assertThat(
            client.open(
                "{ 'cursor': '0-0', 'type': 'subscribed' }",
                "{'type':'message','id':'1-0','data':'welcome'}",
                "{'type':'message','id':'2-0','data':'Zq1 Zq2'}",
                "[{'type':'gap'},{'data':'Zq3','id':'3-0','type':'message'}]"))
        .containsExactly("sent join", "subscribed", "Zq1", "Zq2", "gap", "Zq3");
    assertThat(client.cursor).isEqualTo("3-0");
  }
}
