package dev.fanoutbench.experiments.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class AbsencesTest {
  @Test
  void theFormulasAgreeWithASampleOfAbsences() {
    Absences absences = new Absences(600, 6, 60);
    SplittableRandom random = new SplittableRandom(1);
    double sigma = Math.log(10) / 2.326348;
    double[] sample =
        DoubleStream.generate(() -> 6 * Math.exp(sigma * random.nextGaussian()))
            .limit(400_000)
            .toArray();

    assertThat(absences.quantile(0.99)).isCloseTo(60, withinPercentage(0.1));
    assertThat(absences.mean()).isCloseTo(mean(sample, time -> time), withinPercentage(2));
    assertThat(absences.shareLongerThan(30))
        .isCloseTo(mean(sample, time -> time > 30 ? 1 : 0), withinPercentage(3));
    assertThat(absences.meanBeyond(30))
        .isCloseTo(mean(sample, time -> Math.max(0, time - 30)), withinPercentage(5));
  }

  @Test
  void absencesOfOneLengthHaveNoTail() {
    Absences absences = new Absences(100, 5, 5);

    assertThat(
            List.of(
                absences.share(),
                absences.meanBeyond(3),
                absences.meanBeyond(5),
                absences.shareLongerThan(5)))
        .containsExactly(0.05, 2.0, 0.0, 0.0);
  }

  private static double mean(double[] sample, DoubleUnaryOperator value) {
    return DoubleStream.of(sample).map(value).average().orElseThrow();
  }
}
