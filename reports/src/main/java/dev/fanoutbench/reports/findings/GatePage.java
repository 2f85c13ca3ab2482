package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.Charts;
import dev.fanoutbench.reports.page.Charts.Axis;
import dev.fanoutbench.reports.page.Charts.Chart;
import dev.fanoutbench.reports.page.Charts.Line;
import dev.fanoutbench.reports.page.Charts.Point;
import dev.fanoutbench.reports.page.Charts.Scale;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.page.Phrases;
import dev.fanoutbench.reports.page.Ranges;
import dev.fanoutbench.reports.page.Table;
import dev.fanoutbench.reports.page.Table.Column;
import dev.fanoutbench.reports.result.Gate;
import dev.fanoutbench.reports.result.Gate.Check;
import dev.fanoutbench.reports.result.Gate.Decision;
import dev.fanoutbench.reports.result.Gate.Figure;
import dev.fanoutbench.reports.result.Gate.Interval;
import dev.fanoutbench.reports.result.Gate.Kind;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import dev.fanoutbench.reports.stats.Ratio;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.StatUtils;

/** The page of a gate. */
public record GatePage(Gate gate) {
  private static final int MAX_SENTENCES = 6;
  private static final int MAX_CHARTS = 8;

  /** The axis of ratios reaches from its inverse to this. */
  private static final double WIDEST_RATIO = 8;

  Page page(Result result, List<VariantRuns> variants, DeliveryMaps maps) {
    List<Block> body = new ArrayList<>(List.of(table(), ranges(), byRun()));
    if (!variants.isEmpty()) {
      Tables tables = new Tables(variants);
      body.add(tables.comparison());
      if (variants.stream()
          .anyMatch(variant -> Tally.BY_HARM.compare(variant.totals(), Tally.ZERO) > 0)) {
        body.add(maps);
      }
      body.add(tables.latency());
      body.addAll(new LatencyCharts(variants).blocks());
      body.add(tables.resources());
    }
    body.addAll(new RunTables(result).origin());
    Stream<String> remarks =
        result.runs().stream()
            .filter(Run::valid)
            .flatMap(
                run -> run.warnings().stream().map(warning -> result.label(run) + ": " + warning));
    return new Page(
        "gate",
        "Is " + gate.candidate() + " worse than " + gate.baseline() + "?",
        gate.paired()
            ? Phrases.counted(result.runs().size() / 2, "pair")
                + " of "
                + result.name()
                + ": "
                + result.setup()
            : "Saved results, which did not run in turns: whatever changed on the machine between them counts as the candidate's doing",
        result.status(),
        Stream.concat(gate.warnings().stream(), remarks).toList(),
        verdict(),
        List.of(table()),
        body);
  }

  /** What a check found, in one sentence. */
  public static String finding(Check check) {
    Figure figure = check.figure();
    if (figure.runs() < Ratio.MIN_RUNS) {
      return figure.name() + " has too few runs to judge.";
    }
    Interval worse = check.worse();
    if (worse == null) {
      return "%s: %s in the candidate's runs, and %s in the baseline's."
          .formatted(
              figure.name(),
              Numbers.count(sum(figure.candidate())),
              Numbers.count(sum(figure.baseline())));
    }
    String what =
        figure.kind() == Kind.THROUGHPUT
            ? ": an operation takes %s times as long"
            : " is %s times the baseline's";
    return figure.name()
        + (what + " (%s), where %s is accepted.")
            .formatted(Numbers.decimal(worse.ratio()), bounds(worse), limit(check));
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
        shown().stream()
            .filter(
                check ->
                    check.decision() == gate.decision()
                        && (gate.decision() == Decision.REGRESSED || check.required()))
            .filter(check -> check.worse() != null || gate.decision() == Decision.REGRESSED)
            .map(GatePage::finding)
            .toList();
    sentences.addAll(Phrases.few(findings, MAX_SENTENCES, "the table"));
    List<String> open =
        shown().stream()
            .filter(check -> check.decision() == Decision.UNDECIDED)
            .map(check -> check.figure().metric())
            .distinct()
            .toList();
    if (gate.decision() == Decision.PASSED && !open.isEmpty()) {
      sentences.add(
          "Too noisy to call, and not needed for a pass: " + Phrases.listed(open, "and") + ".");
    }
    sentences.addAll(gate.advice());
    return sentences;
  }

  /** The worst first, and without the flaws that neither side has. */
  private List<Check> shown() {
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
            new Column<>("baseline", check -> typical(check.figure(), check.figure().baseline())),
            new Column<>("candidate", check -> typical(check.figure(), check.figure().candidate())),
            new Column<>(
                "worse by",
                check ->
                    check.worse() == null ? Numbers.NONE : Numbers.decimal(check.worse().ratio())),
            new Column<>(
                "interval", check -> check.worse() == null ? Numbers.NONE : bounds(check.worse())),
            new Column<>("accepted", check -> check.worse() == null ? Numbers.NONE : limit(check)));
    return Table.of("Candidate against baseline", 2, columns, shown())
        .noted(
            "Geometric means over the runs, and their ratio; a ratio above 1 is worse. Each end of an interval is wrong at most "
                + Numbers.percent(gate.risk())
                + " of the time.");
  }

  private Ranges ranges() {
    List<Check> bounded = shown().stream().filter(check -> check.worse() != null).toList();
    double reach =
        bounded.stream()
            .flatMapToDouble(
                check ->
                    DoubleStream.of(
                        1 + check.tolerance(),
                        requireNonNull(check.worse()).high(),
                        1 / check.worse().low()))
            .map(ratio -> 1.1 * Math.log(Math.min(WIDEST_RATIO, ratio)))
            .reduce(0.1, Math::max);
    DoubleUnaryOperator place =
        ratio -> Math.max(0, Math.min(1, 0.5 + Math.log(ratio) / reach / 2));
    List<Ranges.Range> ranges = new ArrayList<>();
    for (Check check : bounded) {
      Interval worse = requireNonNull(check.worse());
      ranges.add(
          new Ranges.Range(
              check.figure().name(),
              Numbers.decimal(worse.ratio()) + " (" + bounds(worse) + ")",
              place.applyAsDouble(1),
              place.applyAsDouble(worse.ratio()),
              place.applyAsDouble(worse.low()),
              place.applyAsDouble(worse.high()),
              OptionalDouble.of(place.applyAsDouble(1 + check.tolerance()))));
    }
    return new Ranges(
        "How much worse",
        "A bar starts at no change, and worse is to the right. A figure passes when its whole interval is left of the dashed tolerance, and has regressed when it is right of it.",
        ranges);
  }

  private Charts byRun() {
    return new Charts(
        "Run by run",
        "",
        shown().stream().limit(MAX_CHARTS).map(check -> chart(check.figure())).toList());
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

  private static String typical(Figure figure, List<Double> values) {
    if (values.isEmpty()) {
      return Numbers.NONE;
    }
    return figure.kind() == Kind.FLAW
        ? Numbers.count(sum(values)) + " in all"
        : Numbers.decimal(
            StatUtils.geometricMean(values.stream().mapToDouble(value -> value).toArray()));
  }

  private static String bounds(Interval worse) {
    return Numbers.decimal(worse.low()) + " to " + Numbers.decimal(worse.high());
  }

  private static String limit(Check check) {
    return Numbers.decimal(1 + check.tolerance());
  }

  private static double sum(List<Double> values) {
    return values.stream().mapToDouble(value -> value).sum();
  }
}
