package dev.fanoutbench.reports.map;

import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.checker.result.FaultRecord;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.reports.view.WorkloadTerms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Set;

/** Messages of one fate that lie close together on one row of a delivery map. */
public final class MapSegment {
  private static final int MAX_NAMED = 2;

  /** A message that was due this shortly before a fault may still have been on its way. */
  private static final double IN_FLIGHT_MS = 100;

  private static final Comparator<Piece> EARLIEST =
      comparingDouble((Piece piece) -> piece.range.fromMs()).thenComparingInt(Piece::indexInRow);

  /** One client's range of messages. {@code indexInRow} is the client's position within the row. */
  record Piece(int indexInRow, int client, String room, History.Range range) {}

  final int row;
  private final List<Piece> earliest = new ArrayList<>();
  private final BitSet clientIndexes = new BitSet();
  private final Set<String> faults = new LinkedHashSet<>();
  private long pieces;
  private long messages;
  private double toMs;

  private MapSegment(int row) {
    this.row = row;
  }

  /**
   * Adds a piece to the segments of one row and fate, which are keyed by end time. Segments within
   * {@code mergeMs} of the piece are merged into one.
   */
  static void add(Piece piece, int row, NavigableMap<Double, MapSegment> byEnd, double mergeMs) {
    Iterator<MapSegment> later =
        byEnd.tailMap(piece.range.fromMs() - mergeMs, true).values().iterator();
    MapSegment joined = null;
    while (later.hasNext()) {
      MapSegment next = later.next();
      if (next.fromMs() > piece.range.toMs() + mergeMs) {
        break;
      }
      later.remove();
      joined = joined == null ? next : joined.merge(next);
    }
    joined = joined == null ? new MapSegment(row) : joined;
    joined.add(piece);
    byEnd.put(joined.toMs, joined);
  }

  static String formatTimeSpan(double fromMs, double toMs) {
    return fromMs == toMs
        ? String.format(Locale.ROOT, "at %.2f s", fromMs / 1e3)
        : String.format(Locale.ROOT, "%.2f to %.2f s", fromMs / 1e3, toMs / 1e3);
  }

  Fate fate() {
    return earliest.get(0).range.fate();
  }

  double fromMs() {
    return earliest.get(0).range.fromMs();
  }

  double toMs() {
    return toMs;
  }

  /** Returns the tooltip: the message count, the earliest ranges, and the related faults. */
  String detail(WorkloadTerms nouns, List<FaultRecord> runFaults) {
    int clients = clientIndexes.cardinality();
    List<String> lines = new ArrayList<>();
    lines.add(
        Phrases.pluralize(messages, nouns.item())
            + " "
            + nouns.phrase(fate())
            + ", due "
            + formatTimeSpan(fromMs(), toMs));
    earliest.stream().map(piece -> describe(piece, nouns)).forEach(lines::add);
    if (pieces > MAX_NAMED) {
      lines.add(
          "and more, at "
              + NumberFormats.count((double) clients)
              + " "
              + (clients == 1 ? nouns.row() : nouns.rows())
              + " in all");
    }
    if (!faults.isEmpty()) {
      lines.add("fault: " + joinFirstNames(List.copyOf(faults)));
    } else if (fate() != Fate.LIVE && fate() != Fate.DONE) {
      // No fault is recorded as the cause, so name those that coincide, which proves less.
      List<String> concurrent =
          runFaults.stream().filter(this::overlaps).map(FaultRecord::fault).distinct().toList();
      if (!concurrent.isEmpty()) {
        lines.add("around the time of: " + joinFirstNames(concurrent));
      }
    }
    return String.join("\n", lines);
  }

  /** Whether this segment overlaps a fault, including the time until the clients recovered. */
  private boolean overlaps(FaultRecord fault) {
    double recoveredMs = fault.atMs() + requireNonNullElse(fault.recoveryMs(), 0.0);
    return toMs >= fault.atMs() - IN_FLIGHT_MS && fromMs() <= Math.max(fault.endMs(), recoveredMs);
  }

  private static String joinFirstNames(List<String> names) {
    return names.stream()
            .limit(MAX_NAMED)
            .map(name -> Phrases.truncate(Phrases.printable(name), 80))
            .collect(joining("; "))
        + (names.size() > MAX_NAMED ? "; and others" : "");
  }

  private void add(Piece piece) {
    clientIndexes.set(piece.indexInRow);
    pieces++;
    messages += piece.range.last() - piece.range.first() + 1L;
    toMs = Math.max(toMs, piece.range.toMs());
    keepIfEarly(piece);
    if (piece.range.fault() != null) {
      faults.add(piece.range.fault());
    }
  }

  private MapSegment merge(MapSegment other) {
    clientIndexes.or(other.clientIndexes);
    faults.addAll(other.faults);
    pieces += other.pieces;
    messages += other.messages;
    toMs = Math.max(toMs, other.toMs);
    other.earliest.forEach(this::keepIfEarly);
    return this;
  }

  private void keepIfEarly(Piece piece) {
    earliest.add(piece);
    earliest.sort(EARLIEST);
    if (earliest.size() > MAX_NAMED) {
      earliest.remove(MAX_NAMED);
    }
  }

  /** Formats a range's sequence numbers, as in {@code nos. 3-5 of publisher 0}. */
  public static String formatNumbers(History.Range range, WorkloadTerms nouns) {
    String numbers =
        range.first() == range.last()
            ? "no. " + range.first()
            : "nos. " + range.first() + "-" + range.last();
    return nouns == WorkloadTerms.JOBS ? numbers : numbers + " of publisher " + range.publisher();
  }

  private static String describe(Piece piece, WorkloadTerms nouns) {
    History.Range range = piece.range;
    String numbers = formatNumbers(range, nouns);
    String which =
        nouns == WorkloadTerms.JOBS
            ? "entity " + piece.client + ": " + numbers
            : "client %s in %s: %s"
                .formatted(
                    piece.client, Phrases.truncate(Phrases.printable(piece.room), 30), numbers);
    return which + (range.cause() == null ? "" : " (" + range.cause() + ")");
  }
}
