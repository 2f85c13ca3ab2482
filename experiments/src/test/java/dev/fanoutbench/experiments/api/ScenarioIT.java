package dev.fanoutbench.experiments.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Strategy;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(FanoutBenchExtension.class)
class ScenarioIT {
  @Test
  void aBuiltScenarioRunsOnTheBuiltInNodeInEachVariant(FanoutBench bench) throws Exception {
    Scenario sweep =
        TargetFixture.SMALL
            .with("duration", "500ms")
            .with("driver", "jedis")
            .with("clients", List.of(2, 3));

    Measurement measured = bench.run(sweep, Target.builtIn(Strategy.PUBSUB));

    assertThat(measured.assertNoLoss().owed()).isEqualTo(50 * (2 + 3));
    assertThat(measured.toString()).contains("pubsub clients=2", "pubsub clients=3");
  }
}
