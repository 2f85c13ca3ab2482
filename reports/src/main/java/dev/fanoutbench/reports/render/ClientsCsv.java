package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.result.ClientTally;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Tally;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** {@code clients.csv}: a row for each client of each run, with the keys of its JSON as columns. */
final class ClientsCsv {
  private static final Pattern FORMULA = Pattern.compile("[=+@\\t\\r-]");

  private ClientsCsv() {}

  static void write(Result result, Writer out) throws IOException {
    CSVPrinter csv = new CSVPrinter(out, CSVFormat.RFC4180);
    List<Object> header = new ArrayList<>(List.of("run", "repeat", "client", "room"));
    Json.MAPPER.valueToTree(Tally.ZERO).fieldNames().forEachRemaining(header::add);
    csv.printRecord(header);
    for (Run run : result.runs()) {
      for (ClientTally client : run.clients()) {
        List<Object> row =
            new ArrayList<>(
                List.of(text(run.name()), run.repeat(), client.client(), text(client.room())));
        Json.MAPPER.valueToTree(client.tally()).forEach(row::add);
        csv.printRecord(row);
      }
    }
  }

  /** A spreadsheet would run a cell that starts like a formula. */
  private static String text(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
