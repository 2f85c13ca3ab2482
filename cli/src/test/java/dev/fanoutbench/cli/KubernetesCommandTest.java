package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KubernetesCommandTest extends PodFixture {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      steady --repeat 2    |                                                            | a Job plays one run
      steady --name My_Job |                                                            | lower-case letters
      rolling-deploy       |                                                            | has no "stop" command
      cut.yaml             |                                                            | there is no proxy between
      steady               | publish: {via: http, to: "http://a/", headers: {Cookie: b}} | would show this secret
      steady               | join: '{"room":"{room}","api_key":"b"}'                     | would show this secret
      steady               | stop: [kubectl, --token=b]                                  | would show this secret
      """)
  void whatPodsCannotRunIsRefused(String arguments, String more, String cause) throws Exception {
    writeTarget(80, Objects.toString(more, ""));
    Files.writeString(
        folder.resolve("cut.yaml"), "faults: [{fault: reset-link, link: client-node, at: 1s}]");

    List<String> line = new ArrayList<>(List.of("kubernetes", "--shards", "2", "--image", "a"));
    for (String word : (arguments + " --target chat.yaml").split(" ", -1)) {
      line.add(word.endsWith(".yaml") ? folder.resolve(word).toString() : word);
    }

    assertThat(ProgramCall.of(line.toArray(String[]::new)).refusal()).contains(cause);
  }
}
