package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.impl.api.Strategy;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ScenarioTest extends TargetFixture {
  @Test
  void aBuiltScenarioRunsOnTheBuiltInNodeInEachVariant() throws Exception {
    Scenario sweep =
        SMALL.with("duration", "500ms").with("driver", "jedis").with("clients", List.of(2, 3));

    Measurement measured = FanoutBench.savingTo(folder).run(sweep, Target.builtIn(Strategy.PUBSUB));

    assertThat(measured.assertNoLoss().owed()).isEqualTo(50 * (2 + 3));
    assertThat(measured.toString()).contains("pubsub clients=2", "pubsub clients=3");
  }

  @Test
  void aMistakeIsRefusedAtOnce() {
    assertThatThrownBy(() -> SMALL.with("client", 5))
        .hasMessage("with(\"client\"): unknown setting \"client\"; did you mean \"clients\"?");
    assertThatThrownBy(() -> SMALL.with("duration", 5)).hasMessageContaining("unit");
    assertThatThrownBy(() -> SMALL.withFault("kill-node", Map.of("node", 1)))
        .hasMessageContaining("\"at\" is missing");
  }
}
