package dev.fanoutbench.reports.page;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.GateResult;
import dev.fanoutbench.reports.result.GateResult.Check;
import dev.fanoutbench.reports.result.GateResult.Decision;
import dev.fanoutbench.reports.result.GateResult.Figure;
import dev.fanoutbench.reports.result.GateResult.Interval;
import dev.fanoutbench.reports.result.GateResult.Kind;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.stats.RatioEstimate;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.IntervalChart;
import dev.fanoutbench.reports.view.LineCharts;
import dev.fanoutbench.reports.view.LineCharts.Axis;
import dev.fanoutbench.reports.view.LineCharts.Chart;
import dev.fanoutbench.reports.view.LineCharts.Line;
import dev.fanoutbench.reports.view.LineCharts.Point;
import dev.fanoutbench.reports.view.LineCharts.Scale;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** The page of a gate. */
public record GatePage(GateResult gate) {
  private static final int MAX_SENTENCES = 6;
  private static final int MAX_CHARTS = 8;

  /** The ratio axis spans about 1/8 to 8 at most. */
  private static final double WIDEST_RATIO = 8;

  ReportPage page(ScenarioResult result, List<VariantRuns> variants, DeliveryMaps maps) {
    List<PageSection> body = new ArrayList<>(List.of(table(), intervals(), byRun()));
    if (!variants.isEmpty()) {
      VariantTables tables = new VariantTables(variants);
      body.add(tables.comparison());
      if (variants.stream()
          .anyMatch(variant -> Tally.BY_SEVERITY.compare(variant.totals(), Tally.ZERO) > 0)) {
        body.add(maps);
      }
      body.add(tables.latency());
      body.addAll(new LatencyCharts(variants).sections());
      body.add(tables.resources());
    }
    body.addAll(new RunTables(result).environmentSections());
    Stream<String> runWarnings =
        result.runs().stream()
            .filter(RunResult::valid)
            .flatMap(
                run -> run.warnings().stream().map(warning -> result.label(run) + ": " + warning));
    return new ReportPage(
        "gate",
        "Is " + gate.candidate() + " worse than " + gate.baseline() + "?",
        gate.paired()
            ? Phrases.pluralize(result.runs().size() / 2, "pair")
                + " of "
                + result.name()
                + ": "
                + result.setupWithNotes()
            : "Saved results, whose runs were not interleaved: any change on the machine between them is attributed to the candidate",
        result.status(),
        Stream.concat(gate.warnings().stream(), runWarnings).toList(),
        verdict(),
        List.of(table()),
        body);
  }

  /** Describes the result of a check in one sentence. */
  public static String finding(Check check) {
    Figure figure = check.figure();
    if (figure.runs() < RatioEstimate.MIN_RUNS) {
      return figure.name() + " has too few runs to judge.";
    }
    Interval worse = check.worse();
    if (worse == null) {
      return "%s: %s in the candidate's runs, and %s in the baseline's."
          .formatted(
              figure.name(),
              NumberFormats.count(sum(figure.candidate())),
              NumberFormats.count(sum(figure.baseline())));
    }
    String what =
        figure.kind() == Kind.THROUGHPUT
            ? ": an operation takes %s times as long"
            : " is %s times the baseline's";
    return figure.name()
        + (what + " (%s), where %s is accepted.")
            .formatted(NumberFormats.decimal(worse.ratio()), bounds(worse), limit(check));
  }

  private List<String> verdict() {
    List<String> sentences = new ArrayList<>();
    sentences.add(
        switch (gate.decision()) {
          case PASSED ->
              "Passed: a slowdown beyond the tolerance is ruled out, and delivery has no new flaw.";
          case REGRESSED -> "Regression: the candidate is worse than the baseline.";
          case UNDECIDED -> "The gate cannot tell whether the candidate is worse.";
        });
    List<String> findings =
        visibleChecks().stream()
            .filter(
                check ->
                    check.decision() == gate.decision()
                        && (gate.decision() == Decision.REGRESSED || check.required()))
            .filter(check -> check.worse() != null || gate.decision() == Decision.REGRESSED)
            .map(GatePage::finding)
            .toList();
    sentences.addAll(Phrases.limit(findings, MAX_SENTENCES, "the table"));
    List<String> undecided =
        visibleChecks().stream()
            .filter(check -> check.decision() == Decision.UNDECIDED)
            .map(check -> check.figure().metric())
            .distinct()
            .toList();
    if (gate.decision() == Decision.PASSED && !undecided.isEmpty()) {
      sentences.add(
          "Too noisy to call, and not needed for a pass: " + Phrases.join(undecided, "and") + ".");
    }
    sentences.addAll(gate.advice());
    return sentences;
  }

  /** Returns the checks to show: regressions first, without error counts that are all zero. */
  private List<Check> visibleChecks() {
    return gate.checks().stream()
        .filter(
            check ->
                check.figure().kind() != Kind.FLAW
                    || sum(check.figure().baseline()) + sum(check.figure().candidate()) > 0)
        .sorted(comparing(check -> check.decision() != Decision.REGRESSED))
        .toList();
  }

  private Table table() {
    List<Column<Check>> columns =
        List.of(
            new Column<>(
                "figure", check -> (check.figure().name() + " " + check.figure().unit()).strip()),
            new Column<>(
                "verdict",
                check ->
                    check.decision() == Decision.REGRESSED
                        ? "REGRESSED"
                        : check.decision().toString()),
            new Column<>("runs", check -> Integer.toString(check.figure().runs())),
            new Column<>("baseline", check -> summarize(check.figure(), check.figure().baseline())),
            new Column<>(
                "candidate", check -> summarize(check.figure(), check.figure().candidate())),
            new Column<>(
                "worse by",
                check ->
                    check.worse() == null
                        ? NumberFormats.NONE
                        : NumberFormats.decimal(check.worse().ratio())),
            new Column<>(
                "interval",
                check -> check.worse() == null ? NumberFormats.NONE : bounds(check.worse())),
            new Column<>(
                "accepted", check -> check.worse() == null ? NumberFormats.NONE : limit(check)));
    return Table.of("Candidate against baseline", 2, columns, visibleChecks())
        .withNote(
            "Geometric means over the runs, and their ratio; a ratio above 1 is worse. Each end of an interval is wrong at most "
                + NumberFormats.percent(gate.risk())
                + " of the time.");
  }

  private IntervalChart intervals() {
    List<Check> withInterval =
        visibleChecks().stream().filter(check -> check.worse() != null).toList();
    double halfWidth =
        withInterval.stream()
            .flatMapToDouble(
                check ->
                    DoubleStream.of(
                        1 + check.tolerance(),
                        requireNonNull(check.worse()).high(),
                        1 / check.worse().low()))
            .map(ratio -> 1.1 * Math.log(Math.min(WIDEST_RATIO, ratio)))
            .reduce(0.1, Math::max);
    DoubleUnaryOperator position =
        ratio -> Math.max(0, Math.min(1, 0.5 + Math.log(ratio) / halfWidth / 2));
    List<IntervalChart.Range> ranges = new ArrayList<>();
    for (Check check : withInterval) {
      Interval worse = requireNonNull(check.worse());
      ranges.add(
          new IntervalChart.Range(
              check.figure().name(),
              NumberFormats.decimal(worse.ratio()) + " (" + bounds(worse) + ")",
              position.applyAsDouble(1),
              position.applyAsDouble(worse.ratio()),
              position.applyAsDouble(worse.low()),
              position.applyAsDouble(worse.high()),
              OptionalDouble.of(position.applyAsDouble(1 + check.tolerance()))));
    }
    return new IntervalChart(
        "How much worse",
        "A bar starts at no change, and worse is to the right. A figure passes when its whole interval is left of the dashed tolerance, and has regressed when it is right of it.",
        ranges);
  }

  private LineCharts byRun() {
    return new LineCharts(
        "Run by run",
        "",
        visibleChecks().stream().limit(MAX_CHARTS).map(check -> chart(check.figure())).toList());
  }

  private Chart chart(Figure figure) {
    List<String> numbers =
        IntStream.rangeClosed(1, Math.max(figure.baseline().size(), figure.candidate().size()))
            .mapToObj(Integer::toString)
            .toList();
    return new Chart(
        figure.name(),
        new Axis(gate.paired() ? "pair" : "run", Scale.NAMES, numbers),
        new Axis(figure.unit().isEmpty() ? "messages" : figure.unit(), Scale.LINEAR),
        List.of(
            new Line("baseline", 0, points(figure.baseline())),
            new Line("candidate", 1, points(figure.candidate()))),
        List.of());
  }

  private static List<Point> points(List<Double> values) {
    return IntStream.range(0, values.size()).mapToObj(i -> new Point(i, values.get(i))).toList();
  }

  private static String summarize(Figure figure, List<Double> values) {
    if (values.isEmpty()) {
      return NumberFormats.NONE;
    }
    return figure.kind() == Kind.FLAW
        ? NumberFormats.count(sum(values)) + " in all"
        : NumberFormats.decimal(
            StatUtils.geometricMean(values.stream().mapToDouble(value -> value).toArray()));
  }

  private static String bounds(Interval worse) {
    return NumberFormats.decimal(worse.low()) + " to " + NumberFormats.decimal(worse.high());
  }

  private static String limit(Check check) {
    return NumberFormats.decimal(1 + check.tolerance());
  }

  private static double sum(List<Double> values) {
    return values.stream().mapToDouble(value -> value).sum();
  }
}
