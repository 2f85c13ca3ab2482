package dev.fanoutbench.experiments.capacity;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class RateSearchTest {
  private static List<RateSearch.Step> steps(
      double first, double highest, Predicate<RateSearch.Step> holds) {
    RateSearch search = new RateSearch(first, highest);
    List<RateSearch.Step> steps = new ArrayList<>();
    while (search.next().isPresent()) {
      steps.add(search.next().orElseThrow());
      search.record(holds.test(steps.get(steps.size() - 1)));
      assertThat(steps).hasSizeLessThan(25);
    }
    return steps;
  }

  @Test
  void endsWithALongerRunWithin15PercentBelowTheTrueCapacity() {
    Random random = new Random(1);
    for (int i = 0; i < 1000; i++) {
      double capacity = Math.floor(Math.pow(10, 6 * random.nextDouble()));
      List<RateSearch.Step> steps = steps(1000, 1e6, step -> step.rate() <= capacity);
      RateSearch.Step last = steps.get(steps.size() - 1);
      assertThat(last.confirming()).isTrue();
      assertThat(last.rate()).isBetween(Math.floor(capacity / 1.15), capacity);
    }
  }

  @Test
  void findsTheSameRateIfAnyOneShortRunStalls() {
    List<RateSearch.Step> calm = steps(1000, 1e6, step -> step.rate() <= 50_000);
    for (int stalled = 0; stalled < calm.size() - 1; stalled++) {
      AtomicInteger runsToStall = new AtomicInteger(stalled);
      assertThat(
              steps(1000, 1e6, step -> runsToStall.getAndDecrement() != 0 && step.rate() <= 50_000))
          .endsWith(calm.get(calm.size() - 1));
    }
  }

  @Test
  void stepsDownUntilALongerRunHolds() {
    assertThat(steps(1000, 1000, step -> !step.confirming() || step.rate() < 800))
        .extracting(RateSearch.Step::rate)
        .containsExactly(1000.0, 1000.0, 869.0, 755.0);
  }

  @Test
  void givesUpWhenNothingHolds() {
    assertThat(steps(16, 1000, step -> false))
        .extracting(RateSearch.Step::rate)
        .containsExactly(16.0, 16.0, 4.0, 4.0, 1.0, 1.0);
  }

  @Test
  void givesUpAfterFiveLongerRunsThatFail() {
    assertThat(steps(1000, 1000, step -> !step.confirming()))
        .filteredOn(RateSearch.Step::confirming)
        .hasSize(5);
  }
}
