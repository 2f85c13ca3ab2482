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
 * The result of running a scenario. Counts are summed over all clients and runs.
 *
 * <p>Each assertion checks every run, and throws an {@link AssertionError} if a run violates it or
 * is not {@linkplain #valid valid}. Otherwise it returns this measurement, for chaining.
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

  /** Returns the folder that holds {@code report.html}, {@code result.json} and the logs. */
  public Path folder() {
    return folder.path();
  }

  /**
   * Returns whether the figures can be trusted. A run is invalid if, for example, a fault had no
   * effect or no client was owed a message.
   */
  public boolean valid() {
    return report.status() != ResultStatus.INVALID;
  }

  /** Returns the number of messages that clients should have received, counted per client. */
  public long owed() {
    return sum(Tally::owed);
  }

  /** Returns the number of owed messages that never arrived, whether reported or silent. */
  public long lost() {
    return sum(Tally::lost);
  }

  /** Returns the number of lost messages for which the client got no {@code gap} frame. */
  public long lostSilently() {
    return sum(Tally::lostSilently);
  }

  /** Returns the number of extra copies of messages that a client had already received. */
  public long duplicated() {
    return sum(Tally::duplicated);
  }

  /** Returns the number of messages that arrived after a later one of the same publisher. */
  public long outOfOrder() {
    return sum(Tally::outOfOrder);
  }

  /** Returns the number of copies with a changed payload. They do not count as received. */
  public long corrupted() {
    return runs().mapToLong(Measurement::corruptedIn).sum();
  }

  /** Returns the highest 99th percentile of latency among the runs. */
  public Duration p99() {
    return Duration.ofNanos(
        Math.round(1e6 * runs().mapToDouble(run -> run.latencyMs().p99()).max().orElseThrow()));
  }

  /** Fails if a client lost a message, even if a {@code gap} frame reported the loss. */
  public Measurement assertNoLoss() {
    return assertNone("lost", Tally::lost, Set.of(Fate.LOST_SILENTLY, Fate.LOST_AND_TOLD));
  }

  /** Fails if a client lost a message without a {@code gap} frame. Reported loss is allowed. */
  public Measurement assertNoSilentLoss() {
    return assertNone("lost silently", Tally::lostSilently, Set.of(Fate.LOST_SILENTLY));
  }

  /** Fails if a client received a message more than once. */
  public Measurement assertNoDuplicates() {
    return assertNone("duplicated", Tally::duplicated, Set.of(Fate.DUPLICATED));
  }

  /** Fails if a client received a publisher's messages out of order. */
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

  /** Fails if the 99th percentile of latency of any run is above {@code limit}. */
  public Measurement assertP99AtMost(Duration limit) {
    return check(
        run ->
            Stream.of(run.latencyMs().p99())
                .filter(ms -> ms > limit.toNanos() / 1e6)
                .map(ms -> "p99 is %.1f ms, over %s".formatted(ms, Units.format(limit))));
  }

  /**
   * Fails if an expectation in the scenario's {@code expect:} block is not met. Also fails if no
   * expectation applies to a run, so that it cannot pass without checking anything.
   */
  public Measurement assertExpectations() {
    return check(
        run ->
            run.expectations().isEmpty()
                ? Stream.of("no expectation applies")
                : run.expectations().stream()
                    .filter(outcome -> !outcome.held())
                    .map(
                        outcome ->
                            "expected "
                                + outcome.expectation()
                                + ", measured "
                                + outcome.measured()));
  }

  /** Returns the tables that {@code fanout-bench run} prints. */
  @Override
  public String toString() {
    return report.text();
  }

  private Measurement assertNone(String label, ToLongFunction<Tally> count, Set<Fate> fates) {
    return check(
        run ->
            Stream.of(run)
                .filter(any -> count.applyAsLong(run.totals()) > 0)
                .map(any -> FailureDescription.of(run, history(run), label, count, fates)));
  }

  private Measurement check(Function<RunResult, Stream<String>> violations) {
    String found =
        runs()
            .flatMap(
                run ->
                    (run.valid()
                            ? violations.apply(run)
                            : Stream.of("not valid: " + String.join("; ", run.warnings())))
                        .map(
                            violation ->
                                run.name() + ", seed " + run.seed() + ": " + violation + "\n"))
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
