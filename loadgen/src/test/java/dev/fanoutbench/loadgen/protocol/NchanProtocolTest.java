package dev.fanoutbench.loadgen.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NchanProtocolTest {
  @Test
  void theCursorComesFromTheHeadersAndNotFromTheBody() {
    RecordingContext client = new RecordingContext(new NchanProtocol());
    assertThat(client.open("id: 17:[0],-\ncontent-type: text/plain\n\nrequest-id: 5\n\nZq1"))
        .containsExactly("subscribed", "Zq1");
    assertThat(client.handler.connectOptions().query()).containsEntry("last_event_id", "17:[0],-");
  }
}
