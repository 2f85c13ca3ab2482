package dev.fanoutbench.impl.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientCommandTest {
  private static ClientCommand parse(String json) {
    return ClientCommand.parse(json.replace('\'', '"').getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'join','room':'a'}",
        " { 'room' : 'a', 'after' : null, 'type' : 'join' }\n",
        "{'type':'join','id':[{'room':'b'}],'room':'\\u0061','after':''}"
      })
  void layoutAndUnknownMembersDoNotMatter(String json) {
    assertThat(parse(json)).isEqualTo(new ClientCommand.Join("a", null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[]",
        "null",
        "{'type':'join','room':'a'",
        "{'type':'join','room':'a'}{}",
        "{'type':'join','room':7}",
        "{'type':'join','room':'a','after':5}",
        "{'type':'publish','room':'a'}"
      })
  void anythingElseIsRefused(String json) {
    assertThat(parse(json)).isInstanceOf(ClientCommand.Refused.class);
  }

  @Test
  void aPublishCarriesItsTextUnescaped() {
    var publish = (ClientCommand.Publish) parse("{'type':'publish','room':'a','data':'\\'é\\n'}");
    assertThat(new String(publish.text(), UTF_8)).isEqualTo("\"é\n");
  }
}
