package dev.fanoutbench.reports.gate;

import dev.fanoutbench.reports.result.GateResult.Figure;
import dev.fanoutbench.reports.result.GateResult.Kind;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds a gate's input from the runs of a scenario. Invalid runs contribute no samples. */
public final class RunSamples {
  private record ErrorCount(String metric, ToLongFunction<RunResult> count) {}

  private static final List<ErrorCount> ERROR_COUNTS =
      List.of(
          new ErrorCount("lost", run -> run.totals().lost()),
          new ErrorCount("duplicated", run -> run.totals().duplicated()),
          new ErrorCount("out of order", run -> run.totals().outOfOrder()),
          new ErrorCount("unexpected", run -> run.totals().unexpected()),
          // A candidate that accepts nothing loses nothing.
          new ErrorCount("not accepted", run -> run.published().notAccepted()));

  private static final ErrorCount NOT_DONE =
      new ErrorCount(
          "not done",
          run ->
              run.jobs() == null
                  ? 0
                  : run.jobs().fates().stillPending() + run.jobs().fates().deadLettered());

  /** Settings that name or count the runs, and do not change the work in one. */
  private static final Set<String> IGNORED_SETTINGS =
      Set.of("name", "question", "strategy", "repeat", "seed", "expect");

  private final boolean paired;
  private final List<Figure> figures = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> blockers = new ArrayList<>();

  private RunSamples(boolean paired) {
    this.paired = paired;
  }

  /** Returns the samples of runs that were made in pairs, in the same order on both sides. */
  public static GateSamples paired(
      String baseline, List<RunResult> before, String candidate, List<RunResult> after) {
    RunSamples builder = new RunSamples(true);
    builder.add("", before, after);
    return builder.build(baseline, candidate);
  }

  /** Samples two saved results. Variants are matched by name, unless each result has only one. */
  public static GateSamples saved(
      String baseline, ScenarioResult before, String candidate, ScenarioResult after) {
    RunSamples builder = new RunSamples(false);
    builder.warnings.addAll(
        GateSamples.differences("environments", environment(before), environment(after)));
    builder.warnings.addAll(
        GateSamples.differences("scenarios", workloadSettings(before), workloadSettings(after)));
    if (after.runs().size() < after.planned()) {
      builder.blockers.add("Not all runs of the candidate finished.");
    }
    Map<String, List<RunResult>> old = before.byVariant();
    Map<String, List<RunResult>> current = after.byVariant();
    if (old.size() == 1 && current.size() == 1) {
      builder.add("", before.runs(), after.runs());
    } else {
      new VariantMatching<>("variant", old, current)
          .forEach(builder::add, builder.warnings, builder.blockers);
    }
    return builder.build(baseline, candidate);
  }

  private void add(String subject, List<RunResult> before, List<RunResult> after) {
    before.stream()
        .filter(run -> !run.valid())
        .map(run -> invalidRunWarning(run, "baseline"))
        .forEach(warnings::add);
    after.stream()
        .filter(run -> !run.valid())
        .map(run -> invalidRunWarning(run, "candidate"))
        .forEach(blockers::add);
    Predicate<RunResult> timed = run -> run.valid() && run.latencyMs().p50() > 0;
    List<RunResult> timedBefore = usable(before, after, timed);
    List<RunResult> timedAfter = usable(after, before, timed);
    ToDoubleFunction<RunResult> p50 = run -> run.latencyMs().p50();
    ToDoubleFunction<RunResult> p99 = run -> run.latencyMs().p99();
    figures.add(
        new Figure(
            subject, "p50", "ms", Kind.TIME, values(timedBefore, p50), values(timedAfter, p50)));
    figures.add(
        new Figure(
            subject, "p99", "ms", Kind.TAIL, values(timedBefore, p99), values(timedAfter, p99)));
    boolean hasJobs = after.stream().anyMatch(run -> run.jobs() != null);
    for (ErrorCount errorCount :
        Stream.concat(ERROR_COUNTS.stream(), Stream.of(NOT_DONE).filter(any -> hasJobs)).toList()) {
      ToDoubleFunction<RunResult> count = run -> (double) errorCount.count.applyAsLong(run);
      figures.add(
          new Figure(
              subject,
              errorCount.metric,
              "",
              Kind.FLAW,
              values(usable(before, after, RunResult::valid), count),
              values(usable(after, before, RunResult::valid), count)));
    }
  }

  /** Returns the runs that pass the test. A paired run counts only if its partner passes too. */
  private List<RunResult> usable(
      List<RunResult> runs, List<RunResult> partners, Predicate<RunResult> test) {
    return IntStream.range(0, runs.size())
        .filter(i -> test.test(runs.get(i)) && (!paired || test.test(partners.get(i))))
        .mapToObj(runs::get)
        .toList();
  }

  private GateSamples build(String baseline, String candidate) {
    return new GateSamples(baseline, candidate, paired, figures, warnings, blockers);
  }

  private static List<Double> values(List<RunResult> runs, ToDoubleFunction<RunResult> metric) {
    return runs.stream().map(metric::applyAsDouble).toList();
  }

  private static String invalidRunWarning(RunResult run, String side) {
    return "The %s's run in %s is NOT VALID, and is left out: %s"
        .formatted(side, run.folder(), String.join("; ", run.warnings()));
  }

  private static Map<String, String> environment(ScenarioResult result) {
    Map<String, String> facts = new LinkedHashMap<>(result.environment());
    result.runs().stream()
        .flatMap(run -> run.redis().entrySet().stream())
        .filter(fact -> fact.getKey().endsWith("_version"))
        .forEach(fact -> facts.put(fact.getKey(), fact.getValue()));
    return facts;
  }

  private static Map<String, Object> workloadSettings(ScenarioResult result) {
    Map<String, Object> settings = new LinkedHashMap<>();
    result
        .scenario()
        .forEach(
            (key, value) -> {
              if (value instanceof Map<?, ?> section) {
                section.forEach((inner, each) -> settings.put(key + "." + inner, each));
              } else if (!IGNORED_SETTINGS.contains(key)) {
                settings.put(key, value);
              }
            });
    return settings;
  }
}
