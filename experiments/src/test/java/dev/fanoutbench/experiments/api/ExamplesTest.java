package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  @Test
  void theManualShowsTheJunitExample() throws IOException {
    String source =
        Files.readString(Path.of("../examples/junit/src/test/java/example/DeployTest.java"));

    assertThat(Path.of("../docs/java-api.md"))
        .content()
        .contains(source.substring(source.indexOf("@ExtendWith")));
  }
}
