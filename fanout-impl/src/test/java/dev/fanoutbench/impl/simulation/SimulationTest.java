package dev.fanoutbench.impl.simulation;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

class SimulationTest {
  private static final int TRACE_LINES = 40;
  private static final Pattern CLIENT = Pattern.compile("client\\d+");

  @Test
  void aThousandInterleavingsKeepTheGuaranteeOfStreams() {
    runSeeds(1_000);
  }

  @Test
  @Tag("long")
  @Timeout(value = 30, unit = MINUTES)
  void aHundredThousandInterleavingsKeepTheGuaranteeOfStreams() {
    runSeeds(100_000);
  }

  @Test
  void aSeedDecidesTheWholeRun() {
    for (long seed = 1; seed <= 50; seed++) {
      List<String> trace = run(seed).trace();
      assertThat(run(seed).trace()).as("seed %d", seed).isEqualTo(trace);
      assertThat(run(seed + 1).trace()).isNotEqualTo(trace);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "seed", matches = "\\d+", disabledReason = "needs -Dseed=N")
  void replay() {
    long seed = Long.getLong("seed");
    Simulation simulation = new Simulation(seed);
    try {
      run(seed, simulation);
    } finally {
      simulation.trace().forEach(System.out::println);
    }
  }

  /** Runs the seeds, and requires that each path is taken in more than one run in 200. */
  private static void runSeeds(int seeds) {
    Map<Coverage.Path, Integer> runsByPath = new EnumMap<>(Coverage.Path.class);
    for (long seed = 1; seed <= seeds; seed++) {
      Set<Coverage.Path> reached = run(seed).reached();
      for (Coverage.Path path : Coverage.Path.values()) {
        runsByPath.merge(path, reached.contains(path) ? 1 : 0, Integer::sum);
      }
    }
    System.out.println("Of " + seeds + " runs, these many took each path: " + runsByPath);
    assertThat(runsByPath)
        .allSatisfy((path, runs) -> assertThat(runs).as("%s", path).isGreaterThan(seeds / 200));
  }

  private static Simulation run(long seed) {
    Simulation simulation = new Simulation(seed);
    run(seed, simulation);
    return simulation;
  }

  /** Runs one seed. It also catches callback failures, which go to the thread's handler. */
  private static void run(long seed, Simulation simulation) {
    List<Throwable> failures = new ArrayList<>();
    Thread thread = Thread.currentThread();
    Thread.UncaughtExceptionHandler usual = thread.getUncaughtExceptionHandler();
    thread.setUncaughtExceptionHandler((unused, failure) -> failures.add(failure));
    try {
      simulation.run();
    } catch (RuntimeException | AssertionError failure) {
      failures.add(failure);
    } finally {
      thread.setUncaughtExceptionHandler(usual);
    }
    if (!failures.isEmpty()) {
      throw new AssertionError(
          """
          seed %d: %s
          For the whole trace: mvn test -pl fanout-impl -Dtest=SimulationTest#replay -Dseed=%d
          %s"""
              .formatted(seed, failures.get(0), seed, shortTrace(simulation, failures.get(0))),
          failures.get(0));
    }
  }

  /** The end of the trace, without the lines of clients that the failure does not name. */
  private static String shortTrace(Simulation simulation, Throwable failure) {
    List<String> lines =
        simulation.trace().stream()
            .filter(
                line -> {
                  Matcher client = CLIENT.matcher(line);
                  return !client.find() || failure.toString().contains(client.group() + " ");
                })
            .toList();
    return String.join("\n", lines.subList(Math.max(0, lines.size() - TRACE_LINES), lines.size()));
  }
}
