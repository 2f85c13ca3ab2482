package dev.fanoutbench.reports.verdict;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;

import dev.fanoutbench.checker.result.OrderAgreement;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.ShardSplit;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Describes the delivery of messages, in sentences that are derived from the counts. */
public record DeliveryFindings(ScenarioResult result, List<VariantRuns> variants) {
  private static final int MAX_OUTCOMES = 8;

  /** Returns the warning that {@link #warnings} includes if planned runs are missing. */
  public String unfinishedWarning() {
    return "Only " + result.runs().size() + " of " + result.planned() + " runs finished.";
  }

  /** Returns the runs' warnings and failed expectations, those of the worst runs first. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (result.runs().size() < result.planned()) {
      warnings.add(unfinishedWarning());
    }
    for (RunResult run :
        result.runs().stream()
            .sorted(comparing(each -> ResultStatus.of(List.of(each)), Comparator.reverseOrder()))
            .toList()) {
      String name = result.label(run) + (run.valid() ? ": " : " is NOT VALID: ");
      run.warnings().forEach(warning -> warnings.add(name + warning));
      run.expectations().stream()
          .filter(expectation -> !expectation.held())
          .map(
              expectation ->
                  "%s FAILED: expected %s, measured %s"
                      .formatted(
                          result.label(run), expectation.expectation(), expectation.measured()))
          .forEach(warnings::add);
    }
    return warnings;
  }

  /** Describes each variant's delivery. Variants with the same outcome share a sentence. */
  public List<String> outcomes() {
    return outcomes(DeliveryFindings::outcome);
  }

  /** Returns a note for each target whose clients a program of the user held. */
  public List<String> clientProgramNotes() {
    return variants.stream()
        .map(VariantRuns::settings)
        .filter(settings -> settings.containsKey("client"))
        .map(
            settings ->
                "The clients of %s were the program \"%s\", so its loss and latency include that program's."
                    .formatted(settings.get("target"), settings.get("client")))
        .distinct()
        .toList();
  }

  /** Returns a note that latency is sampled, or empty if every delivery was timed. */
  public Optional<String> samplingNote() {
    return result.runs().stream()
        .map(RunResult::shards)
        .filter(shards -> shards != null && shards.timedShare() < 1)
        .min(comparingDouble(ShardSplit::timedShare))
        .map(
            shards ->
                "Every message is counted, and latency is a sample: each of the %d shards times only what it published itself, which makes %s of the deliveries."
                    .formatted(shards.count(), NumberFormats.percent(shards.timedShare())));
  }

  /** Describes the variants whose clients saw several publishers' messages in different orders. */
  public List<String> orderDifferences() {
    List<String> sentences = new ArrayList<>();
    for (VariantRuns variant : variants) {
      long rooms =
          variant.runs().stream()
              .map(RunResult::orders)
              .filter(Objects::nonNull)
              .mapToLong(OrderAgreement::differingRooms)
              .sum();
      if (rooms > 0 && variant.status() != ResultStatus.INVALID) {
        sentences.add(
            "With %s, %s. That does not count against it."
                .formatted(
                    variant.name(),
                    withRepeatNote(
                        "the clients of "
                            + Phrases.pluralize(rooms, "room")
                            + " saw different publishers' messages in different orders",
                        variant)));
      }
    }
    return Phrases.limit(sentences, MAX_OUTCOMES, "result.json");
  }

  public List<String> outcomes(Function<VariantRuns, String> describe) {
    Map<String, List<VariantRuns>> byOutcome = new LinkedHashMap<>();
    for (VariantRuns variant : variants) {
      byOutcome
          .computeIfAbsent(
              variant.status() == ResultStatus.INVALID
                  ? "gave no valid measurement"
                  : withRepeatNote(describePublishes(variant) + describe.apply(variant), variant),
              key -> new ArrayList<>())
          .add(variant);
    }
    List<String> sentences = new ArrayList<>();
    byOutcome.forEach(
        (outcome, alike) ->
            sentences.add(
                Phrases.join(alike.stream().map(VariantRuns::name).toList(), "and")
                    + " "
                    + outcome
                    + "."));
    List<String> shown = new ArrayList<>(Phrases.limit(sentences, MAX_OUTCOMES, "the table"));
    long omittedNotAccepted =
        byOutcome.values().stream()
            .skip(MAX_OUTCOMES)
            .flatMap(List::stream)
            .mapToLong(VariantRuns::notAccepted)
            .sum();
    if (omittedNotAccepted > 0) {
      shown.add(
          "Together, those did not accept " + count(omittedNotAccepted) + " of their publishes.");
    }
    return shown;
  }

  private static String outcome(VariantRuns variant) {
    Tally totals = variant.totals();
    List<String> flaws = new ArrayList<>();
    if (totals.lost() > 0) {
      flaws.add(describeLoss(variant));
    }
    if (variant.corrupted() > 0) {
      flaws.add("delivered " + Phrases.pluralize(variant.corrupted(), "corrupted payload"));
    }
    if (totals.duplicated() > 0) {
      flaws.add("delivered " + Phrases.pluralize(totals.duplicated(), "duplicate"));
    }
    if (totals.outOfOrder() > 0) {
      flaws.add("delivered " + Phrases.pluralize(totals.outOfOrder(), "message") + " out of order");
    }
    if (totals.unexpected() > 0) {
      flaws.add(
          "delivered "
              + Phrases.pluralize(totals.unexpected(), "message")
              + " never published to the room");
    }
    if (flaws.isEmpty()) {
      flaws.add(
          (variant.notAccepted() > 0 ? "delivered the rest" : "delivered every owed message")
              + " once and in order");
    }
    if (totals.needlessGaps() > 0) {
      flaws.add(
          "sent %s in %s, though nothing was lost there"
              .formatted(
                  Phrases.pluralize(totals.needlessGaps(), "needless gap"),
                  Phrases.pluralize(totals.reconnects(), "reconnect")));
    }
    return String.join("; ", flaws);
  }

  /** Returns a clause, ending in a semicolon, for each kind of unacknowledged publish. */
  private static String describePublishes(VariantRuns variant) {
    return describePublishes(variant, "refused %s; ", variant.sum(run -> run.published().failed()))
        + describePublishes(
            variant,
            "dropped %s, with no answer and no delivery; ",
            variant.sum(run -> run.published().unknownUnseen()))
        + describePublishes(variant, "took %s without answering; ", variant.unanswered());
  }

  private static String describePublishes(VariantRuns variant, String clause, long number) {
    return number == 0
        ? ""
        : clause.replace(
            "%s",
            "%s of %s publishes (%s)"
                .formatted(
                    count(number),
                    count(variant.offered()),
                    NumberFormats.percent((double) number / (double) variant.offered())));
  }

  /** Appends how a clause covers the repeats: "summed over" if it has counts, else "in each of". */
  private static String withRepeatNote(String clause, VariantRuns variant) {
    int runs = variant.runs().size();
    String how = clause.chars().anyMatch(Character::isDigit) ? "summed over" : "in each of";
    return runs > 1 ? "%s (%s %d runs)".formatted(clause, how, runs) : clause;
  }

  private static String describeLoss(VariantRuns variant) {
    Tally totals = variant.totals();
    long withoutFault = variant.sum(run -> run.loss().withoutFault());
    return "lost %s of %s (%s)"
            .formatted(
                count(totals.lost()),
                Phrases.pluralize(totals.owed(), "owed message"),
                lostShare(variant))
        + (withoutFault == 0
            ? ""
            : withoutFault == totals.lost()
                ? " with no fault,"
                : ", " + count(withoutFault) + " of them with no fault,")
        + " "
        + variant.mainCause()
        + (totals.lostSilently() == totals.lost()
            ? ", and told no client"
            : totals.lostSilently() == 0
                ? ", and told the clients"
                : ", and told only some clients");
  }

  /** Counts include the warm-up and the shares delivered in time do not, so both are given. */
  private static String lostShare(VariantRuns variant) {
    String whole = NumberFormats.percent(variant.lostShare());
    if (!(variant.effectiveSettings().number("warmup") > 0)
        || variant.latencies().owed() == 0
        || variant.runs().stream().anyMatch(run -> run.timedShare() < 1)) {
      return whole;
    }
    String after = NumberFormats.percent(variant.latencies().shareMissing());
    return after.equals(whole) ? whole : whole + ", or " + after + " of those after warm-up";
  }

  private static String count(long number) {
    return NumberFormats.count((double) number);
  }
}
