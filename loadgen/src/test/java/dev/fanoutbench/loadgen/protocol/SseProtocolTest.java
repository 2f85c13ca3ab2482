package dev.fanoutbench.loadgen.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SseProtocolTest {
  private static RecordingContext client() {
    return new RecordingContext(
        new SseProtocol(
            new MessageReader(
                Optional.empty(), Optional.empty(), Optional.of(new BytePattern("event: gap")))));
  }

  @Property(seed = "1", tries = 100)
  void eventsMayBeSplitAnywhereAndEndTheirLinesInAnyWay(@ForAll long seed) {
    RecordingContext client = client();
    client.open();
    String stream =
        "\ufeffdata:Zq1\r\n\r\n: a comment with Zq9\n\nretry: 1500\nretry: soon\r"
            + "event: chat\rdata\rdata: Zq2\r\ndata: Zq3\nid: 7\nother: Zq9\n\n"
            + "id: with\0nul\nevent:gap\ndata:\n\n"
            + "id: 8\ndata: Zq4\n";
    assertThat(client.receiveInPieces(stream, seed))
        .containsExactly("Zq1", "delay 1500", "Zq2", "Zq3", "gap");
    assertThat(client.handler.connectOptions().headers()).containsEntry("Last-Event-ID", "7");
    assertThat(client.open("\n"))
        .as("an unfinished event is dropped")
        .containsExactly("subscribed");
  }

  @Test
  void anEventWithoutDataSetsTheCursorAndAnEmptyIdClearsIt() {
    RecordingContext client = client();
    client.open("id: 5\n\n");
    assertThat(client.cursor).isEqualTo("5");
    client.receive("id\n\n");
    assertThat(client.handler.connectOptions().headers()).isEmpty();
  }

  @Test
  void anErrorEventIsShown() {
    assertThat(client().open("event: error\ndata: no access\n\n"))
        .endsWith("error: SSE error event: no access");
  }
}
