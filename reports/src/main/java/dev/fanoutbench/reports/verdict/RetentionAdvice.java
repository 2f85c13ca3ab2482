package dev.fanoutbench.reports.verdict;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.summary.TrimmedBacklog;
import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Says how much retention would have been enough, in a sweep of {@code maxlen} or {@code max-age}.
 *
 * @param sweep variants that differ only in {@code setting}, from the shortest retention up
 */
public record RetentionAdvice(String setting, List<VariantRuns> sweep) {

  private static final int MAX_SENTENCES = 8;

  public static List<String> sentences(List<VariantRuns> variants) {
    List<String> sentences = new ArrayList<>();
    for (String setting : VariantRuns.RETENTION_SETTINGS) {
      Map<String, List<VariantRuns>> sweeps =
          variants.stream()
              .filter(each -> each.status() != ResultStatus.INVALID)
              .filter(each -> each.settings().containsKey(setting))
              .sorted(comparingDouble(each -> each.effectiveSettings().number(setting)))
              .collect(
                  groupingBy(each -> each.labelWithout(setting), LinkedHashMap::new, toList()));
      sweeps.values().removeIf(sweep -> !dependsOnRetention(sweep));
      sweeps.forEach(
          (rest, sweep) ->
              sentences.add("For " + rest + ", " + new RetentionAdvice(setting, sweep).text()));
    }
    return Phrases.limit(sentences, MAX_SENTENCES, "the table of loss by cause");
  }

  /** False for variants that lose messages only for other reasons, or that store nothing. */
  private static boolean dependsOnRetention(List<VariantRuns> sweep) {
    return sweep.stream().anyMatch(VariantRuns::lostToTrimming)
        || sweep.stream()
            .allMatch(
                each ->
                    each.totals().lost() == 0
                        && each.settings().values().stream()
                            .noneMatch(value -> String.valueOf(value).startsWith("pubsub")));
  }

  private String text() {
    int enough = sweep.size();
    while (enough > 0 && !sweep.get(enough - 1).lostToTrimming()) {
      enough--;
    }
    String tried =
        enough == sweep.size()
            ? "even " + label(enough - 1) + " lost to trimming."
            : label(enough)
                + " was enough: it is the shortest tried that lost nothing to trimming.";
    TrimmedBacklog backlog =
        sweep.stream().map(VariantRuns::backlog).reduce(TrimmedBacklog.NONE, TrimmedBacklog::max);
    boolean byAge = setting.equals("max-age");
    double needed = roundedUp(byAge ? backlog.ageMs() : backlog.messages());
    // An estimate that the runs themselves contradict is left out.
    if (enough == 0
        || needed <= value(enough - 1)
        || (enough < sweep.size() && needed > value(enough))) {
      return tried;
    }
    return "%s Clients fell up to %s, or %s s, behind, so %s=%s would have been enough."
        .formatted(
            tried,
            Phrases.pluralize(Math.round(backlog.messages()), "message"),
            NumberFormats.decimal(backlog.ageMs() / 1000),
            setting,
            Math.round(needed) + (byAge ? "ms" : ""));
  }

  private double value(int index) {
    return sweep.get(index).effectiveSettings().number(setting);
  }

  private String label(int index) {
    return setting + "=" + sweep.get(index).settings().get(setting);
  }

  /** Rounds up to two significant digits. */
  private static double roundedUp(double value) {
    return BigDecimal.valueOf(Math.ceil(value))
        .round(new MathContext(2, RoundingMode.CEILING))
        .doubleValue();
  }
}
