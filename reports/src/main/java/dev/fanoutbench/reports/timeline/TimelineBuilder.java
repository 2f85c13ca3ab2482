package dev.fanoutbench.reports.timeline;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.History.Range;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.map.MapSegment;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.timeline.TimelineEvents.Entry;
import dev.fanoutbench.reports.view.ClientTimeline;
import dev.fanoutbench.reports.view.ClientTimeline.Kind;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Builds the timelines of one run's clients from their histories. */
public final class TimelineBuilder {
  private static final int MAX_RANGES_IN_AN_EVENT = 8;
  private static final int MAX_TEXT_CHARS = 400;

  /** Ranges with the same outcome that overlap in time are merged into one event. */
  private record Outcome(
      Fate fate, @Nullable LossCause cause, @Nullable String evidence, @Nullable String fault) {}

  private final ScenarioResult result;
  private final RunResult run;
  private final WorkloadTerms nouns;
  private final List<Entry> faults;

  /** The tallies of the clients that received an unexpected message, by client number. */
  private final Map<Integer, Tally> withUnexpected = new HashMap<>();

  public TimelineBuilder(ScenarioResult result, RunResult run) {
    this.result = result;
    this.run = run;
    this.nouns = WorkloadTerms.of(List.of(run));
    this.faults = run.faults().stream().map(TimelineBuilder::faultEntry).toList();
    for (ClientTally client : run.clients()) {
      if (client.tally().unexpected() > 0) {
        withUnexpected.put(client.client(), client.tally());
      }
    }
  }

  /** Returns the name of a run's folder, such as {@code 2-streams}, which is unique in a result. */
  public static String runId(RunResult run) {
    String name = run.folder().substring(run.folder().lastIndexOf('/') + 1);
    return name.matches("[a-z0-9-]+") ? name : ResultFolder.slug(name);
  }

  public String heading() {
    return sanitize(result.label(run))
        + " (run "
        + runId(run)
        + (run.valid() ? ")" : ", NOT VALID)");
  }

  /** Builds a client's timeline from its subscriptions, shortened to {@code maxEvents} events. */
  public ClientTimeline timeline(List<History.Client> subscriptions, int maxEvents) {
    List<Entry> entries = new ArrayList<>(faults);
    History.Client client = subscriptions.get(0);
    for (History.Connection connection : socketsOf(client)) {
      String resume = connection.resumed() ? ", and resumed from its cursor" : "";
      entries.add(
          new Entry(
              connection.fromMs(), Kind.CONNECTED, "to " + sanitize(connection.node()) + resume));
      if (connection.toMs() != null) {
        entries.add(new Entry(connection.toMs(), Kind.CLOSED, describeClose(connection)));
      }
    }
    client.refusals().forEach(refusal -> entries.add(refusalEntry(refusal)));
    for (History.Client each : subscriptions) {
      History.Stay stay = each.stay();
      entries.addAll(stay == null ? deliveryEntries(each) : stayEntries(each, stay));
    }
    return new ClientTimeline(
        summary(subscriptions), new TimelineEvents(entries, nouns).events(maxEvents));
  }

  private static List<History.Connection> socketsOf(History.Client first) {
    return first.stay() == null ? first.connections() : first.stay().sockets();
  }

  /** Returns the entries of one of a client's several subscriptions, each with its room. */
  private List<Entry> stayEntries(History.Client subscription, History.Stay stay) {
    String room = sanitize(subscription.room());
    List<Entry> entries = new ArrayList<>();
    if (stay.fromMs() != null && stay.fromMs() > 0) {
      entries.add(new Entry(stay.fromMs(), Kind.JOINED, room));
    }
    if (stay.toMs() != null) {
      entries.add(new Entry(stay.toMs(), Kind.LEFT, room));
    }
    deliveryEntries(subscription)
        .forEach(
            entry ->
                entries.add(
                    new Entry(
                        entry.atMs(),
                        entry.kind(),
                        "in " + room + ", " + entry.text(),
                        entry.details(),
                        entry.lost())));
    return entries;
  }

  private List<Entry> deliveryEntries(History.Client client) {
    List<Entry> entries = new ArrayList<>();
    for (History.Gap gap : client.gaps()) {
      String needless = gap.needless() ? "; needless, since nothing was lost there" : "";
      entries.add(new Entry(gap.atMs(), Kind.GAP, "reason " + quoted(gap.reason()) + needless));
    }
    groupOverlapping(client.ranges()).forEach(ranges -> entries.add(rangesEntry(ranges)));
    return entries;
  }

  private String summary(List<History.Client> subscriptions) {
    History.Client client = subscriptions.get(0);
    long silently = count(subscriptions, Fate.LOST_SILENTLY);
    long lost = silently + count(subscriptions, Fate.LOST_AND_TOLD);
    List<Fate> notLost =
        nouns == WorkloadTerms.JOBS
            ? List.of(Fate.DONE, Fate.DUPLICATED, Fate.PENDING, Fate.DEAD_LETTERED)
            : List.of(Fate.LIVE, Fate.REPLAYED);
    long owed = lost + notLost.stream().mapToLong(fate -> count(subscriptions, fate)).sum();
    List<String> counts = new ArrayList<>();
    counts.add(
        NumberFormats.count((double) lost)
            + " lost"
            + (lost == 0 || nouns == WorkloadTerms.JOBS
                ? ""
                : " (" + NumberFormats.count((double) silently) + " silently)"));
    for (Fate fate : nouns.fates()) {
      if (!isLoss(fate)) {
        addUnlessZero(count(subscriptions, fate), nouns.phrase(fate), counts);
      }
    }
    addUnlessZero(
        withUnexpected.getOrDefault(client.client(), Tally.ZERO).unexpected(),
        "unexpected",
        counts);
    addUnlessZero(
        subscriptions.stream().mapToLong(each -> requireNonNullElse(each.corrupted(), 0L)).sum(),
        "corrupted",
        counts);
    String sentence =
        (nouns == WorkloadTerms.JOBS
                ? "Owed "
                : "In "
                    + (subscriptions.size() == 1
                        ? sanitize(client.room())
                        : subscriptions.size() + " subscriptions")
                    + ", owed ")
            + Phrases.pluralize(owed, nouns.item())
            + ": "
            + String.join(", ", counts)
            + ".";
    List<History.Connection> connections = socketsOf(client);
    boolean stayedDisconnected =
        !connections.isEmpty() && connections.get(connections.size() - 1).toMs() != null;
    return sentence + (stayedDisconnected ? " It did not connect again after its last close." : "");
  }

  private static void addUnlessZero(long count, String what, List<String> counts) {
    if (count > 0) {
      counts.add(NumberFormats.count((double) count) + " " + what);
    }
  }

  private static Entry faultEntry(FaultRecord fault) {
    return new Entry(
        fault.atMs(), Kind.FAULT, sanitize(fault.fault()) + until(fault.atMs(), fault.endMs()));
  }

  private static String describeClose(History.Connection connection) {
    History.Close close = connection.close();
    if (close == null) {
      return "on " + sanitize(connection.node()) + "; this result does not record by whom";
    }
    String by =
        switch (close.by()) {
          case SERVER -> "by " + sanitize(connection.node());
          case CLIENT -> "by the harness's client";
          case NOBODY -> "on " + sanitize(connection.node());
        };
    return by
        + (close.code() == null ? "" : ", code " + close.code())
        + reasonAndFault(close.reason(), close.fault());
  }

  private static Entry refusalEntry(History.Refusal refusal) {
    return new Entry(
        refusal.fromMs(),
        Kind.REFUSED,
        Phrases.pluralize(refusal.count(), "handshake")
            + " with "
            + sanitize(refusal.node())
            + until(refusal.fromMs(), refusal.toMs())
            + (refusal.status() == null ? "" : ", status " + refusal.status())
            + reasonAndFault(refusal.reason(), refusal.fault()));
  }

  private static String reasonAndFault(String reason, @Nullable String fault) {
    return (reason.isEmpty() ? "" : ": " + quoted(reason))
        + (fault == null ? "; no fault explains it" : "; fault: " + sanitize(fault));
  }

  /** Groups the ranges that were not delivered normally, so that many publishers make one event. */
  private static List<List<Range>> groupOverlapping(List<Range> ranges) {
    List<List<Range>> groups = new ArrayList<>();
    Map<Outcome, List<Range>> latest = new HashMap<>();
    for (Range range : ranges.stream().sorted(comparingDouble(Range::fromMs)).toList()) {
      if (range.fate() == Fate.LIVE || range.fate() == Fate.DONE) {
        continue;
      }
      Outcome outcome = new Outcome(range.fate(), range.cause(), range.evidence(), range.fault());
      List<Range> group = latest.get(outcome);
      if (group == null
          || group.size() == MAX_RANGES_IN_AN_EVENT
          || lastDueMs(group) < range.fromMs()) {
        group = new ArrayList<>();
        groups.add(group);
        latest.put(outcome, group);
      }
      group.add(range);
    }
    return groups;
  }

  private Entry rangesEntry(List<Range> ranges) {
    Range first = ranges.get(0);
    long count = ranges.stream().mapToLong(TimelineBuilder::size).sum();
    List<String> details = new ArrayList<>();
    if (first.cause() != null) {
      details.add("cause: " + first.cause() + " (lost " + first.cause().phrase() + ")");
      details.add(
          "evidence: "
              + (first.evidence() == null
                  ? "not recorded in this result"
                  : sanitize(first.evidence())));
    }
    if (first.fault() != null) {
      details.add("fault: " + sanitize(first.fault()));
    }
    String what =
        Phrases.pluralize(count, nouns.item())
            + " "
            + nouns.phrase(first.fate())
            + (lastDueMs(ranges) > first.fromMs()
                ? ", due until " + TimelineEvents.formatTime(lastDueMs(ranges))
                : "")
            + ": "
            + String.join(
                ", ", ranges.stream().map(each -> MapSegment.formatNumbers(each, nouns)).toList());
    return new Entry(
        first.fromMs(), kind(first.fate()), what, details, isLoss(first.fate()) ? count : 0);
  }

  private static Kind kind(Fate fate) {
    return switch (fate) {
      case LOST_AND_TOLD, LOST_SILENTLY -> Kind.LOST;
      case REPLAYED -> Kind.REPLAYED;
      case DUPLICATED -> Kind.DUPLICATED;
      case OUT_OF_ORDER -> Kind.REORDERED;
      case PENDING -> Kind.PENDING;
      case DEAD_LETTERED -> Kind.DEAD_LETTER;
      case LIVE, DONE -> throw new IllegalStateException(fate + " is no event");
    };
  }

  private static boolean isLoss(Fate fate) {
    return fate == Fate.LOST_AND_TOLD || fate == Fate.LOST_SILENTLY;
  }

  private static long count(List<History.Client> subscriptions, Fate fate) {
    return subscriptions.stream()
        .flatMap(each -> each.ranges().stream())
        .filter(range -> range.fate() == fate)
        .mapToLong(TimelineBuilder::size)
        .sum();
  }

  private static long size(Range range) {
    return range.last() - range.first() + 1L;
  }

  private static double lastDueMs(List<Range> ranges) {
    return ranges.stream().mapToDouble(Range::toMs).max().orElseThrow();
  }

  private static String until(double fromMs, double toMs) {
    return Math.round(toMs) > Math.round(fromMs)
        ? ", until " + TimelineEvents.formatTime(toMs)
        : "";
  }

  /** Quotes untrusted text, and escapes its own quotes so that it cannot seem to end early. */
  private static String quoted(String raw) {
    return '"' + sanitize(raw).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String sanitize(String raw) {
    return Phrases.printable(Phrases.truncate(raw, MAX_TEXT_CHARS));
  }
}
