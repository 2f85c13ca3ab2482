package dev.fanoutbench.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.chaos.scenario.ScenarioFile;
import dev.fanoutbench.chaos.target.TargetFile;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.target.TargetSpec;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the keys of a target file that describe its clients. */
class TargetClientsTest {
  private static final String SERVER = "urls: ws://127.0.0.1:1/chat\npublish: {via: pubsub}\n";

  @TempDir Path folder;

  private TargetSpec read(String yaml) throws IOException {
    return TargetFile.open(
        Files.writeString(folder.resolve("mine.yaml"), yaml.replace('~', '\n')),
        Map.of("KEY", "signing-key"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      protocol: stomp                                    | :1: "destination" is missing, as in destination: /topic/{room}
      protocol: graphql                                  | :3: unknown protocol "graphql"; did you mean "graphql-ws"?
      protocol: sse                                      | :1: expected a URL such as http://
      destination: /topic/a                              | :3: "destination" goes with "protocol: stomp"
      protocol: nchan~heartbeat: {every: 1s, send: x}    | :4: "heartbeat" goes with "protocol: plain"
      protocol: stomp~destination: a~sockjs: maybe       | :5: sockjs:
      protocol: stomp~destination: "a/{cursor}"          | :1: "cursor" is missing
      protocol: stomp~destination: a~resume: {cursor: "id:{cursor}"} | :5: "cursor" needs "query" or a {cursor} in the subscription
      protocol: stomp~destination: a~connect-headers: {heart-beat: 10s} | :5: heart-beat takes two numbers
      protocol: actioncable~identifier: {room: a}        | :4: "channel" is missing
      protocol: signalr~arguments: [a]                   | :1: "method" is missing
      handshake: [{send: a, expect: b}]                  | :3: a step is either "send" or "expect"
      handshake: [{expect: "{session}"}]                 | :3: write the text around the value too
      handshake: [{send: "{session}"}, {expect: "s={session};"}] | :3: {session} has no value yet
      handshake: [{expect: "s={session};"}]~join: "{sesion}" | :4: unknown placeholder "sesion"; did you mean "session"?
      heartbeat: {every: 10, send: x}                    | :3: every:
      heartbeat: {every: 10s}                            | :3: "send" is missing
      replies: [{when: ping}]                            | :3: "send" is missing
      token: abc                                         | :3: token takes {secret:
      token: {file: none.txt}                            | :3: there is no file
      token: {secret: a, file: b}                        | :3: "secret" is for signed tokens
      token: {secret: "${KEY}", claims: {sub: a}}        | :3: nothing uses the token
      """)
  void aMistakeNamesItsLine(String lines, String message) {
    assertThatThrownBy(() -> read(SERVER + lines)).hasMessageContaining("mine.yaml" + message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "protocol: STOMP~destination: /topic/{room}",
        "protocol: graphql_ws~query: q~variables: {input: {room: {room}}}",
        "protocol: Action Cable~identifier: {channel: Chat, room: \"{room}\"}",
        "protocol: SignalR~method: Join~arguments: {room}",
        "protocol: socketio~namespace: \"{room}\"",
        "handshake:~- send: enter {room}"
      })
  void aRoomMayBeNamedByAnyKeyOfTheSubscription(String lines) throws IOException {
    assertThat(read(SERVER + lines).supportsRooms()).isTrue();
    assertThat(read(SERVER + lines.replace("{room}", "lobby")).supportsRooms()).isFalse();
  }

  @Test
  void withoutItsKeyATokenIsTextInAFrameAndAMistakeInAUrl() throws IOException {
    TargetSpec target = read(SERVER + "join: 'subscription{grant{token}}'");

    assertThat(
            target
                .clientConfig()
                .join()
                .orElseThrow()
                .fill(target.clientConfig().placeholdersOf(0, "r")))
        .isEqualTo("subscription{grant{token}}");
    assertThat(target.warnings()).singleElement().asString().contains("{token} needs the key");
    assertThat(read(SERVER).warnings()).isEmpty();
    assertThatThrownBy(() -> read("urls: ws://a/?t={token}~publish: {via: socket}"))
        .hasMessageContaining(":1: {token} needs the key");
  }

  @Test
  void claimsKeepTheirJsonTypes() throws IOException {
    TargetSpec target =
        read(
            SERVER
                + "join: '{token}'~token: {secret: '${KEY}', claims: {sub: '{client}', id: '7', exp: 4102444800, admin: False, zip: 007, in: ['a\"{room}']}}");
    String token = target.clientConfig().placeholdersOf(3, "r").get("token");
    assertThat(ResultJson.MAPPER.readTree(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1])))
        .isEqualTo(
            ResultJson.MAPPER.readTree(
                """
                {"sub":"3","id":"7","exp":4102444800,"admin":false,"zip":"007","in":["a\\"r"]}"""));
    assertThat(target.clientConfig().secrets().mask(token + " signing-key")).isEqualTo("*** ***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE"})
  void aFileOfTokensMayComeFromAnyEditor(String encoding) throws IOException {
    Files.write(folder.resolve("t.txt"), "\ufefffirst+1 \r\n\r\nsecond".getBytes(encoding));
    TargetSpec target = read(SERVER + "join: '{token} {room}'~token: {file: t.txt}");
    assertThat(target.clientConfig().placeholdersOf(0, "r")).containsEntry("token", "first+1");
    assertThat(Template.of("ws://a/?t={token}").asUrl().fill(Map.of("token", "first+1")))
        .endsWith("first%2B1");
    assertThatThrownBy(
            () -> ScenarioFile.builtIn("steady", Map.of()).withTargets(List.of(target)).variants())
        .hasMessageContaining("t.txt: there are 2 tokens, but ");
  }
}
