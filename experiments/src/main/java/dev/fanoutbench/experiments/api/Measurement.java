package dev.fanoutbench.experiments.api;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * What a scenario measured. Counts are sums over all clients and runs. Each assertion throws an
 * AssertionError if any run breaks it, or is not valid.
 */
public final class Measurement {
  private final ResultFolder folder;
  private final ScenarioResult result;
  private final RenderedReport report;

  Measurement(ResultFolder folder, RenderedReport report) throws IOException {
    this.result = folder.result();
    this.folder = folder;
    this.report = report;
  }

  /** It holds {@code report.html}, {@code result.json} and the logs. */
  public Path folder() {
    return folder.path();
  }

  /** Whether the figures can be trusted. */
  public boolean valid() {
    return report.status() != ResultStatus.INVALID;
  }

  public long owed() {
    return sum(Tally::owed);
  }

  public long lost() {
    return sum(Tally::lost);
  }

  public long lostSilently() {
    return sum(Tally::lostSilently);
  }

  public long duplicated() {
    return sum(Tally::duplicated);
  }

  public long outOfOrder() {
    return sum(Tally::outOfOrder);
  }

  /** Copies that arrived with a changed payload. They do not count as received. */
  public long corrupted() {
    return runs().mapToLong(Measurement::corruptedIn).sum();
  }

  /** The highest of any run. */
  public Duration p99() {
    return Duration.ofNanos(
        Math.round(1e6 * runs().mapToDouble(run -> run.latencyMs().p99()).max().orElseThrow()));
  }

  public Measurement assertNoLoss() {
    return assertNone("lost", Tally::lost, Set.of(Fate.LOST_SILENTLY, Fate.LOST_AND_TOLD));
  }

  /** Loss of which the client was told may be. */
  public Measurement assertNoSilentLoss() {
    return assertNone("lost silently", Tally::lostSilently, Set.of(Fate.LOST_SILENTLY));
  }

  public Measurement assertNoDuplicates() {
    return assertNone("duplicated", Tally::duplicated, Set.of(Fate.DUPLICATED));
  }

  public Measurement assertInOrder() {
    return assertNone("out of order", Tally::outOfOrder, Set.of(Fate.OUT_OF_ORDER));
  }

  /** Fails if a copy of a message arrived with a changed payload. */
  public Measurement assertIntact() {
    return check(
        run ->
            Stream.of(corruptedIn(run))
                .filter(count -> count > 0)
                .map(count -> count + (count == 1 ? " copy" : " copies") + " arrived corrupted"));
  }

  /** Fails if the clients of a room saw several publishers' messages in different orders. */
  public Measurement assertSameOrder() {
    return check(
        run ->
            Stream.ofNullable(run.orders())
                .map(OrderAgreement::differingRooms)
                .filter(rooms -> rooms > 0)
                .map(
                    rooms ->
                        "clients saw different orders in "
                            + rooms
                            + (rooms == 1 ? " room" : " rooms")));
  }

  public Measurement assertP99AtMost(Duration limit) {
    return check(
        run ->
            Stream.of(run.latencyMs().p99())
                .filter(ms -> ms > limit.toNanos() / 1e6)
                .map(ms -> "p99 is %.1f ms, over %s".formatted(ms, Units.format(limit))));
  }

  /** Those of the scenario's {@code expect:} block. */
  public Measurement assertExpectations() {
    return check(
        run ->
            run.expectations().isEmpty()
                ? Stream.of("no expectation applies")
                : run.expectations().stream()
                    .filter(verdict -> !verdict.held())
                    .map(
                        verdict ->
                            "expected "
                                + verdict.expectation()
                                + ", measured "
                                + verdict.measured()));
  }

  /** The tables that {@code fanout-bench run} prints. */
  @Override
  public String toString() {
    return report.text();
  }

  private Measurement assertNone(String what, ToLongFunction<Tally> count, Set<Fate> fates) {
    return check(
        run ->
            Stream.of(run)
                .filter(any -> count.applyAsLong(run.totals()) > 0)
                .map(any -> FailureDescription.of(run, history(run), what, count, fates)));
  }

  private Measurement check(Function<RunResult, Stream<String>> flaws) {
    String found =
        runs()
            .flatMap(
                run ->
                    (run.valid()
                            ? flaws.apply(run)
                            : Stream.of("not valid: " + String.join("; ", run.warnings())))
                        .map(flaw -> run.name() + ", seed " + run.seed() + ": " + flaw + "\n"))
            .collect(joining());
    if (!found.isEmpty()) {
      throw new AssertionError(
          found + "Report: " + folder.path().toAbsolutePath().resolve("report.html"));
    }
    return this;
  }

  private List<History.Client> history(RunResult run) {
    try {
      return folder.history(run);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long corruptedIn(RunResult run) {
    return requireNonNullElse(run.corrupted(), 0L);
  }

  private long sum(ToLongFunction<Tally> count) {
    return runs().map(RunResult::totals).mapToLong(count).sum();
  }

  private Stream<RunResult> runs() {
    return result.runs().stream();
  }
}
