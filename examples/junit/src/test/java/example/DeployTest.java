package example;

import dev.fanoutbench.experiments.api.FanoutBench;
import dev.fanoutbench.experiments.api.FanoutBenchExtension;
import dev.fanoutbench.experiments.api.Scenario;
import dev.fanoutbench.experiments.api.Target;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(FanoutBenchExtension.class)
class DeployTest {
  @Test
  void aDeployLosesNothing(FanoutBench bench) throws Exception {
    Scenario deploy = Scenario.builtIn("rolling-deploy").with("clients", 40).with("rate", 40);
    Target server = Target.load(Path.of("../nchan/target.yaml"));

    bench.run(deploy, server).assertNoLoss().assertNoDuplicates().assertInOrder();
  }
}
