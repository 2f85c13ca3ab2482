package dev.fanoutbench.experiments.api;

import static dev.fanoutbench.experiments.api.TargetFixture.SMALL;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ScenarioTest {

  @Test
  void aMistakeIsRefusedAtOnce() {
    assertThatThrownBy(() -> SMALL.with("client", 5))
        .hasMessage("with(\"client\"): unknown setting \"client\"; did you mean \"clients\"?");
    assertThatThrownBy(() -> SMALL.with("duration", 5)).hasMessageContaining("unit");
    assertThatThrownBy(() -> SMALL.withFault("kill-node", Map.of("node", 1)))
        .hasMessageContaining("\"at\" is missing");
  }
}
