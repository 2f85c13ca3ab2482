package dev.fanoutbench.reports.findings;

import static java.util.Comparator.comparingDouble;

import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Words;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.History.Client;
import dev.fanoutbench.reports.result.History.Fate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Messages of one fate that lie close together on one row of a delivery map. */
final class Stretch {
  private static final int MAX_NAMED = 2;

  private record Piece(Client client, History.Range range) {}

  final int row;
  private final List<Piece> pieces = new ArrayList<>();
  private double toMs;

  private Stretch(int row) {
    this.row = row;
  }

  /** Ranges that are at most {@code mergeMs} apart make one stretch. */
  static List<Stretch> allOf(int row, List<Client> clients, Fate fate, double mergeMs) {
    List<Piece> pieces =
        clients.stream()
            .flatMap(
                client ->
                    client.ranges().stream()
                        .filter(range -> range.fate() == fate)
                        .map(range -> new Piece(client, range)))
            .sorted(comparingDouble(piece -> piece.range.fromMs()))
            .toList();
    List<Stretch> stretches = new ArrayList<>();
    Stretch last = null;
    for (Piece piece : pieces) {
      if (last == null || piece.range.fromMs() > last.toMs + mergeMs) {
        last = new Stretch(row);
        stretches.add(last);
      }
      last.pieces.add(piece);
      last.toMs = Math.max(last.toMs, piece.range.toMs());
    }
    return stretches;
  }

  static String during(double fromMs, double toMs) {
    return fromMs == toMs
        ? String.format(Locale.ROOT, "at %.2f s", fromMs / 1e3)
        : String.format(Locale.ROOT, "%.2f to %.2f s", fromMs / 1e3, toMs / 1e3);
  }

  Fate fate() {
    return pieces.get(0).range.fate();
  }

  double fromMs() {
    return pieces.get(0).range.fromMs();
  }

  double toMs() {
    return toMs;
  }

  /** How many messages, and the first few by client, publisher and number. */
  String detail(Nouns nouns) {
    long messages =
        pieces.stream().mapToLong(piece -> piece.range.last() - piece.range.first() + 1L).sum();
    long clients = pieces.stream().map(piece -> piece.client.client()).distinct().count();
    List<String> lines = new ArrayList<>();
    lines.add(
        Words.counted(messages, nouns.item())
            + " "
            + nouns.phrase(fate())
            + ", due "
            + during(fromMs(), toMs));
    pieces.stream().limit(MAX_NAMED).map(piece -> named(piece, nouns)).forEach(lines::add);
    if (pieces.size() > MAX_NAMED) {
      lines.add(
          "and more, at "
              + Numbers.count((double) clients)
              + " "
              + (clients == 1 ? nouns.row() : nouns.rows())
              + " in all");
    }
    return String.join("\n", lines);
  }

  private static String named(Piece piece, Nouns nouns) {
    History.Range range = piece.range;
    String numbers =
        range.first() == range.last()
            ? "no. " + range.first()
            : "nos. " + range.first() + "-" + range.last();
    String which =
        nouns == Nouns.JOBS
            ? "entity " + piece.client.client() + ": " + numbers
            : "client %s in %s: %s of publisher %s"
                .formatted(
                    piece.client.client(),
                    Words.shortened(Words.printable(piece.client.room()), 30),
                    numbers,
                    range.publisher());
    return which + (range.cause() == null ? "" : " (" + range.cause() + ")");
  }
}
