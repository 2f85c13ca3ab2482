package dev.fanoutbench.reports.page;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.PlanResult;
import dev.fanoutbench.reports.result.PlanResult.Design;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.ReportPage;
import dev.fanoutbench.reports.view.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The page of a plan: the answer, a table of the designs, the assumptions and the settings. */
public record PlanPage(PlanResult plan) {
  private static final String CHEAPEST = "pubsub";
  private static final String UNKNOWN = "?";

  public ReportPage page() {
    List<Table> tables = List.of(designs(), assumptions());
    List<PageSection> body = new ArrayList<>(tables);
    pick()
        .map(design -> String.join("\n", design.settings()))
        .ifPresent(lines -> body.add(new PageSection.Command("Settings to copy", lines, true)));
    PlanResult.Size full = plan.fullSize();
    return new ReportPage(
        plan.name(),
        "Which design, and how much of it?",
        "%s, which make %s deliveries/s. Projected from runs with %s."
            .formatted(
                describe(full),
                amount(full.deliveriesPerSecond()),
                Phrases.join(plan.sizes().stream().map(PlanPage::describe).toList(), "and")),
        plan.status(),
        plan.warnings(),
        verdict(),
        tables,
        body);
  }

  private Optional<Design> pick() {
    return plan.designs().stream().filter(each -> plan.picks().contains(each.name())).findFirst();
  }

  private List<String> verdict() {
    List<String> paragraphs = new ArrayList<>();
    Optional<Design> pick = pick();
    if (pick.isEmpty()) {
      paragraphs.add("Nothing is picked, since no design was shown to lose nothing.");
      plan.designs().forEach(design -> paragraphs.add(loss(design)));
      return paragraphs;
    }
    paragraphs.add(
        "If loss is not acceptable, pick " + pick.get().name() + needs(pick.get()) + ".");
    paragraphs.add(remainingLoss(pick.get()));
    plan.designs().stream()
        .filter(design -> design.name().equals(CHEAPEST) && !design.equals(pick.get()))
        .forEach(cheap -> paragraphs.add(savings(pick.get(), cheap) + " " + loss(cheap)));
    return paragraphs;
  }

  private static String needs(Design design) {
    List<String> needs = new ArrayList<>();
    about(design.nodes(), count -> amount(count) + " nodes").ifPresent(needs::add);
    about(design.retentionS(), time -> "a retention of " + seconds(time)).ifPresent(needs::add);
    about(design.redisBytes(), size -> bytes(size) + " of Redis memory").ifPresent(needs::add);
    about(design.redisCores(), cores -> amount(cores) + " Redis cores").ifPresent(needs::add);
    return needs.isEmpty() ? "" : ", with " + Phrases.join(needs, "and");
  }

  private static String remainingLoss(Design design) {
    String text = "It lost nothing silently in these short runs.";
    Figure gaps = design.gapClientsPerDay();
    if (gaps != null && gaps.value() > 0) {
      text +=
          " Up to %s clients a day stay away for longer than the retention, get a gap, and must reload."
              .formatted(amount(gaps.value()));
    }
    return text
        + about(design.refusedPerFailover(), PlanPage::amount)
            .map(
                count -> " In a failover, about " + count + " publishes fail and must be repeated.")
            .orElse("");
  }

  private static String savings(Design pick, Design cheap) {
    List<String> saved = new ArrayList<>();
    saving(pick.redisBytes(), cheap.redisBytes())
        .ifPresent(size -> saved.add(bytes(size) + " of Redis memory"));
    saving(pick.redisCores(), cheap.redisCores())
        .ifPresent(cores -> saved.add(amount(cores) + " Redis cores"));
    saving(pick.nodes(), cheap.nodes())
        .ifPresent(nodes -> saved.add(Phrases.pluralize(Math.round(nodes), "node")));
    return "Accepting loss would save %s."
        .formatted(saved.isEmpty() ? "nothing that was measured" : Phrases.join(saved, "and"));
  }

  private static String loss(Design design) {
    Figure lost = design.lostPerDay();
    Figure silently = design.lostSilentlyPerDay();
    if (lost == null || silently == null) {
      return "The loss of " + design.name() + " is not known in full.";
    }
    return "%s would lose about %s deliveries a day, %s of them silently."
        .formatted(design.name(), amount(lost.value()), amount(silently.value()));
  }

  private static Optional<Double> saving(@Nullable Figure dear, @Nullable Figure cheap) {
    return dear == null || cheap == null || dear.value() <= cheap.value()
        ? Optional.empty()
        : Optional.of(dear.value() - cheap.value());
  }

  private static Optional<String> about(@Nullable Figure figure, DoubleFunction<String> format) {
    return Optional.ofNullable(figure).map(known -> format.apply(known.value()));
  }

  private Table designs() {
    List<List<String>> rows = new ArrayList<>();
    addRow(rows, "lost a day", Design::lostPerDay, PlanPage::amount, UNKNOWN);
    addRow(rows, "of those, silently", Design::lostSilentlyPerDay, PlanPage::amount, UNKNOWN);
    for (String cause :
        plan.designs().stream()
            .flatMap(design -> design.lostPerDayByCause().keySet().stream())
            .distinct()
            .toList()) {
      List<String> row = new ArrayList<>(List.of("lost to " + cause));
      for (Design design : plan.designs()) {
        String missing =
            design.lostPerDayByCause().containsKey(cause) ? UNKNOWN : NumberFormats.NONE;
        row.add(cell(design.lostPerDayByCause().get(cause), PlanPage::amount, missing));
      }
      rows.add(row);
    }
    String none = NumberFormats.NONE;
    addRow(rows, "clients a day with a gap", Design::gapClientsPerDay, PlanPage::amount, none);
    addRow(rows, "refused in a failover", Design::refusedPerFailover, PlanPage::amount, none);
    addRow(rows, "retention", Design::retentionS, PlanPage::seconds, none);
    addRow(rows, "Redis memory", Design::redisBytes, PlanPage::bytes, UNKNOWN);
    addRow(rows, "Redis cores", Design::redisCores, PlanPage::amount, UNKNOWN);
    addRow(rows, "nodes, with one down", Design::nodes, PlanPage::amount, UNKNOWN);
    rows.removeIf(row -> row.stream().skip(1).allMatch(none::equals));
    return new Table(
        "The designs at full size",
        "Losses count deliveries, each one message to one client. Ranges are in brackets. * Zero in a short run, which cannot rule out a rare loss."
            + " = Measured at full size. ? Cannot be known. The rest is computed: loss from the measured share of what is lost while away, times the time away;"
            + " Redis's memory from its rooms and the retention, and its cores from the square root of the load; nodes from the load that one node held."
            + " plan.json says how for each figure.",
        1,
        Stream.concat(Stream.of("figure"), plan.designs().stream().map(Design::name)).toList(),
        rows);
  }

  private void addRow(
      List<List<String>> rows,
      String label,
      Function<Design, @Nullable Figure> figure,
      DoubleFunction<String> format,
      String missing) {
    List<String> row = new ArrayList<>(List.of(label));
    plan.designs().forEach(design -> row.add(cell(figure.apply(design), format, missing)));
    rows.add(row);
  }

  private static String cell(
      @Nullable Figure figure, DoubleFunction<String> format, String missing) {
    if (figure == null) {
      return missing;
    }
    String low = format.apply(figure.low());
    String high = format.apply(figure.high());
    String mark =
        switch (figure.basis()) {
          case ZERO_IN_SHORT_RUN -> "*";
          case MEASURED -> "=";
          case COMPUTED -> "";
        };
    return format.apply(figure.value())
        + mark
        + (low.equals(high) ? "" : " (" + low + "-" + high + ")");
  }

  private Table assumptions() {
    Function<Boolean, String> listed =
        isDefault ->
            plan.product().entrySet().stream()
                .filter(setting -> plan.defaults().contains(setting.getKey()) == isDefault)
                .map(setting -> setting.getKey() + " " + setting.getValue())
                .collect(joining(", "));
    return new Table(
        "Assumptions",
        "Given: %s. Defaults: %s. The rate holds all day, and absences are log-normal. A node has one core like this machine's. Redis has no TLS and no disk, and its memory has no room for a fork."
            .formatted(orNone(listed.apply(false)), orNone(listed.apply(true))),
        2,
        List.of("measured on", "with"),
        List.of(
            List.of(
                plan.environment().getOrDefault("cpu", UNKNOWN),
                plan.environment().getOrDefault("cores", UNKNOWN)
                    + " cores for nodes, Redis and clients")));
  }

  private static String orNone(String text) {
    return text.isEmpty() ? "none" : text;
  }

  private static String describe(PlanResult.Size size) {
    return "%s in %s at %s messages/s"
        .formatted(
            Phrases.pluralize(size.clients(), "client"),
            Phrases.pluralize(size.rooms(), "room"),
            NumberFormats.significant(size.rate(), 3));
  }

  /** Formats a number with two significant digits, which is all that a projection has. */
  private static String amount(double value) {
    return scaled(value, 1000, List.of("", "k", "M", "G", "T"));
  }

  private static String bytes(double value) {
    return scaled(value, 1024, List.of("B", "KB", "MB", "GB", "TB"));
  }

  private static String seconds(double value) {
    return value < 120
        ? amount(value) + "s"
        : value < 7200 ? amount(value / 60) + "m" : amount(value / 3600) + "h";
  }

  private static String scaled(double value, int step, List<String> units) {
    int unit = 0;
    double rest = value;
    for (; rest >= 995 && unit < units.size() - 1; unit++) {
      rest /= step;
    }
    return NumberFormats.significant(rest, 2) + units.get(unit);
  }
}
