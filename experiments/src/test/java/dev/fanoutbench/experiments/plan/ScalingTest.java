package dev.fanoutbench.experiments.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.util.List;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ScalingTest {
  @Test
  void aChatKeepsTheSizeAndTheRateOfItsRooms() {
    for (Load size :
        Scaling.sizesOf(new Load(50_000, 100_000, 20, 0, 0, 20_000, 500), OptionalDouble.empty())) {
      assertThat(size.subscriptions() / size.rooms).isCloseTo(10, withinPercentage(1));
      assertThat(size.rate / size.rooms).isCloseTo(0.2, withinPercentage(1));
    }
  }

  @Test
  void aSmallProductIsRunAtItsFullSize() {
    Load full = new Load(200, 10, 1, 0, 0, 50, 500);

    assertThat(Scaling.sizesOf(full, OptionalDouble.empty()).get(1).size()).isEqualTo(full.size());
  }

  @Test
  void aRollingDeployDisconnectsMoreOftenWithMoreNodes() {
    assertThat(LossModel.disconnectsPerDeploy(2)).isEqualTo(1.5);
    assertThat(LossModel.disconnectsPerDeploy(10_000)).isCloseTo(Math.E - 1, within(1e-3));
  }

  @Test
  void anyProductGivesScenariosThatAreValidAndLight() throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 40; i++) {
      int rooms = (int) Math.pow(10, random.nextDouble(5));
      String text =
          "{clients: %d, rooms: %d, rooms-per-client: %d, size-skew: %d, skew: %d, rate: %d, payload: %d, failovers-per-year: 1}"
              .formatted(
                  (int) Math.pow(10, random.nextDouble(7)),
                  rooms,
                  (int) Math.pow(Math.min(rooms, 1000), random.nextDouble()),
                  random.nextInt(3),
                  random.nextInt(3),
                  (int) Math.pow(10, random.nextDouble(6)),
                  (int) Math.pow(2, random.nextDouble(5, 20)));
      PlanFile file = PlanFileTest.read(text);
      List<Load> sizes = Scaling.sizesOf(file.load(), OptionalDouble.empty());

      assertThat(sizes.get(1).deliveriesPerSecond()).as(text).isBetween(0.0, 20_001.0);
      assertThat(sizes.get(1).subscriptions()).as(text).isLessThanOrEqualTo(17_000);
      assertThat(sizes.get(0).rate).as(text).isLessThan(sizes.get(1).rate);
      assertThat(new Planner(file, List.of(), OptionalDouble.empty()).scenarios().get(0).variants())
          .as(text)
          .hasSize(4);
    }
  }
}
