package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandTest {
  private static final String TARGET =
      """
      command: [touch, started, "{port}"]
      subscribe: ws://127.0.0.1:{port}/{room}
      publish: {via: pubsub}
      """;

  @TempDir Path folder;

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static ProgramCall validate(String... files) {
    return ProgramCall.of(
        Stream.concat(Stream.of("validate"), Stream.of(files)).toArray(String[]::new));
  }

  @Test
  void distinguishesScenariosFromTargetsAndStartsNothing() throws IOException {
    ProgramCall call =
        validate(file("a.yaml", "load: {clients: 70, rooms: 2}"), file("b.yaml", TARGET));

    assertThat(call.exitCode()).isZero();
    assertThat(call.out())
        .contains("a.yaml: valid scenario \"a\"", "70 clients in 2 rooms")
        .contains("b.yaml: valid target \"b\"");
    assertThat(call.err()).isEmpty();
    assertThat(folder.resolve("started")).doesNotExist();
  }

  @Test
  void reportsEveryBadFileInOneLine() throws IOException {
    ProgramCall call =
        validate(
            file("a.yaml", "load:\n  clients: 2.000"),
            file("b.yaml", TARGET + "nodes: 3"),
            file("good.yaml", TARGET),
            file("c.yaml", "duration: 3s\nnodes: 2\ncommand: x"),
            file("d.yaml", ""),
            folder.resolve("e.yaml").toString());
    assertThat(call.exitCode()).isEqualTo(2);
    assertThat(call.out()).contains("good.yaml: valid target");
    assertThat(call.err().lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("a.yaml:2: clients: \"2.000\" is ambiguous"),
            line -> assertThat(line).contains("b.yaml:4: unknown key \"nodes\""),
            line -> assertThat(line).contains("c.yaml:3: unknown key \"command\""),
            line -> assertThat(line).endsWith("d.yaml: the file is empty"),
            line -> assertThat(line).endsWith("e.yaml: no such file"));
  }
}
