package dev.fanoutbench.reports.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.reports.RunSpec;
import dev.fanoutbench.reports.result.ExpectationResult;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.VariantRuns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Checks properties of the recommendations, on seeded random comparisons. */
class RecommendationsPropertyTest {

  private static final Pattern ADVICE = Pattern.compile("(?:pick|leaves) ((?:v\\d|, | or )+)");

  /** Changes that each make a run worse in one way, and better in none. */
  private static final List<Consumer<RunSpec>> HARMS =
      List.of(
          run -> run.refused += 2,
          run -> run.refused += 150,
          run -> run.swallowed += 2,
          run -> run.unanswered += 5,
          run -> run.lost += 1,
          run -> run.lost += 300,
          run -> run.corrupted += 1,
          run -> run.duplicated += 3,
          run -> run.outOfOrder += 3,
          run -> run.needlessGaps += 1,
          run -> run.medianMs *= 1.05,
          run -> run.tailMs *= 1.05,
          run -> run.tailMs *= 10,
          run -> run.nodeCpu *= 1.5,
          run -> run.redisCpu *= 1.5,
          run -> run.redisBytes *= 2);

  private static final ScenarioResult FINISHED =
      new ScenarioResult(
          1,
          RunSpec.SCENARIO,
          "",
          Map.of(),
          null,
          0,
          List.of(),
          List.of(),
          null,
          List.of(),
          List.of());

  @Test
  void propertiesHoldForSomeSeeds() throws IOException {
    checkSeeds(60);
  }

  @Test
  @Tag("long")
  void propertiesHoldForAllSeeds() throws IOException {
    checkSeeds(250);
  }

  private static void checkSeeds(int seeds) throws IOException {
    int withPicks = 0;
    int betterTwinPicked = 0;
    for (int seed = 0; seed < seeds; seed++) {
      Random random = new Random(seed);
      Consumer<RunSpec> common = common(random);
      int repeats = random.nextInt(3) == 0 ? 3 : 1;
      long twins = random.nextLong();
      List<VariantRuns> variants = new ArrayList<>();
      variants.add(variant("v0", twins, repeats, common));
      variants.add(variant("v1", twins, repeats, common.andThen(oneOf(HARMS, random))));
      for (int i = 2, count = 2 + random.nextInt(3); i < count; i++) {
        variants.add(variant("v" + i, random.nextLong(), repeats, common));
      }
      Recommendations picks = Recommendations.of(FINISHED, variants);
      String text = String.join(" ", picks.paragraphs());
      String context = "seed " + seed + ": " + text;

      assertThat(picks.pickedNames()).as("the worse twin, " + context).doesNotContain("v1");
      assertThat(recommendedIn(text)).as("the text, " + context).isEqualTo(picks.pickedNames());
      for (VariantRuns variant : variants) {
        if (picks.pickedNames().contains(variant.name())) {
          assertThat(variant.status()).as(context).isEqualTo(ResultStatus.MET);
          assertThat(variant.notAccepted()).as(context).isLessThan(variant.offered() / 3);
        }
      }
      List<VariantRuns> shuffled = new ArrayList<>(variants);
      Collections.shuffle(shuffled, random);
      assertThat(Recommendations.of(FINISHED, shuffled).pickedNames())
          .as("in another order, " + context)
          .containsExactlyInAnyOrderElementsOf(picks.pickedNames());
      withPicks += picks.pickedNames().isEmpty() ? 0 : 1;
      betterTwinPicked += picks.pickedNames().contains("v0") ? 1 : 0;
    }
    assertThat(withPicks).as("comparisons that pick something").isGreaterThan(seeds / 3);
    assertThat(betterTwinPicked).as("that pick the better twin").isGreaterThan(seeds / 6);
  }

  /** Returns the changes that all variants of a comparison share. */
  private static Consumer<RunSpec> common(Random random) {
    long refused = oneOf(List.of(0, 0, 0, 50, 500), random);
    boolean jobs = random.nextInt(4) == 0;
    double steadyShare = oneOf(List.of(1.0, 1.0, 0.995), random);
    return run -> {
      run.refused += refused;
      run.steadyShare = steadyShare;
      if (jobs) {
        run.jobs =
            new JobStatistics(
                new JobStatistics.Fates(1, 0, 0, 0, 0),
                null,
                null,
                new JobStatistics.Streams(0, 0, List.of()));
      }
    };
  }

  /** Builds a variant. The same seed gives the same runs, apart from {@code changes}. */
  private static VariantRuns variant(String name, long seed, int repeats, Consumer<RunSpec> changes)
      throws IOException {
    Random random = new Random(seed);
    Consumer<RunSpec> harms = oneOf(HARMS, random).andThen(oneOf(HARMS, random));
    int fate = random.nextInt(12);
    List<RunResult> runs = new ArrayList<>();
    Map<Integer, LatencyLog> logs = new HashMap<>();
    for (int repeat = 1; repeat <= repeats; repeat++) {
      RunSpec spec = new RunSpec();
      spec.medianMs *= 1 + random.nextDouble() / 3;
      spec.tailMs *= 1 + random.nextDouble() / 3;
      spec.valid = fate != 0;
      spec.expectationResults = List.of(new ExpectationResult("something", "", fate != 1));
      harms.andThen(changes).accept(spec);
      LatencyLog log = spec.log();
      logs.put(repeat, log);
      runs.add(spec.run(name, repeat, "", log));
    }
    return VariantRuns.of(FINISHED, runs, run -> logs.get(run.repeat()));
  }

  private static List<String> recommendedIn(String text) {
    return ADVICE
        .matcher(text)
        .results()
        .flatMap(match -> Stream.of(match.group(1).split(", | or ")))
        .toList();
  }

  private static <T> T oneOf(List<T> all, Random random) {
    return all.get(random.nextInt(all.size()));
  }
}
