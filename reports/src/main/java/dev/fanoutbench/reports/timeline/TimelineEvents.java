package dev.fanoutbench.reports.timeline;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;

import dev.fanoutbench.reports.view.ClientTimeline.Event;
import dev.fanoutbench.reports.view.ClientTimeline.Kind;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Sorts the events of one timeline by time, and shortens a timeline that is too long to read. */
final class TimelineEvents {
  /** An event, with its exact time and the number of lost messages that it reports. */
  record Entry(double atMs, Kind kind, String text, List<String> details, long lost) {
    Entry(double atMs, Kind kind, String text) {
      this(atMs, kind, text, List.of(), 0);
    }
  }

  private final List<Entry> entries;
  private final WorkloadTerms nouns;

  TimelineEvents(List<Entry> entries, WorkloadTerms nouns) {
    this.entries = entries.stream().sorted(comparingDouble(Entry::atMs)).toList();
    this.nouns = nouns;
  }

  static String formatTime(double ms) {
    return BigDecimal.valueOf(Math.round(ms), 3).toPlainString() + " s";
  }

  /** Returns at most {@code max} events, plus a placeholder for each sequence of omitted ones. */
  List<Event> events(int max) {
    List<Event> events = new ArrayList<>();
    int next = 0;
    for (int index : entries.size() <= max ? indexes() : mostRelevant(max)) {
      addOmitted(entries.subList(next, index), events);
      Entry entry = entries.get(index);
      events.add(new Event(formatTime(entry.atMs), entry.kind, entry.text, entry.details));
      next = index + 1;
    }
    addOmitted(entries.subList(next, entries.size()), events);
    return events;
  }

  private List<Integer> indexes() {
    return IntStream.range(0, entries.size()).boxed().toList();
  }

  /** Selects the indexes of the losses and of both ends, and then of the events nearest to them. */
  private List<Integer> mostRelevant(int max) {
    int last = entries.size() - 1;
    int[] distance = new int[entries.size()];
    for (int i = 1; i < last; i++) {
      distance[i] = entries.get(i).lost > 0 ? 0 : distance[i - 1] + 1;
    }
    for (int i = last - 1; i > 0; i--) {
      distance[i] = Math.min(distance[i], distance[i + 1] + 1);
    }
    return indexes().stream().sorted(comparingInt(i -> distance[i])).limit(max).sorted().toList();
  }

  private void addOmitted(List<Entry> omitted, List<Event> events) {
    if (!omitted.isEmpty()) {
      long lost = omitted.stream().mapToLong(Entry::lost).sum();
      events.add(
          new Event(
              formatTime(omitted.get(0).atMs),
              Kind.OMITTED,
              Phrases.pluralize(omitted.size(), "event")
                  + ", with "
                  + Phrases.pluralize(lost, "lost " + nouns.item())
                  + "; explain --full prints them",
              List.of()));
    }
  }
}
