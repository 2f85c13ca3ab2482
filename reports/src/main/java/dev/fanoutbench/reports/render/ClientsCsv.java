package dev.fanoutbench.reports.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.Tally;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;

/** Writes {@code clients.csv}: a row per client and run, with its JSON keys as columns. */
final class ClientsCsv {
  private static final Pattern FORMULA = Pattern.compile("[=+@\\t\\r-]");

  private ClientsCsv() {}

  static void write(ScenarioResult result, OutputStream out) throws IOException {
    CSVPrinter csv =
        new CSVPrinter(new BufferedWriter(new OutputStreamWriter(out, UTF_8)), CSVFormat.RFC4180);
    // Many clients have equal tallies, so each tally is converted only once.
    Map<Tally, JsonNode> cells = new HashMap<>();
    List<Object> header = new ArrayList<>(List.of("run", "repeat", "client", "room"));
    ResultJson.MAPPER.valueToTree(Tally.ZERO).fieldNames().forEachRemaining(header::add);
    csv.printRecord(header);
    for (RunResult run : result.runs()) {
      for (ClientTally client : run.clients()) {
        List<Object> row =
            new ArrayList<>(
                List.of(
                    escapeFormula(run.name()),
                    run.repeat(),
                    client.client(),
                    escapeFormula(client.room())));
        cells
            .computeIfAbsent(client.tally(), ResultJson.MAPPER::valueToTree)
            .forEach(cell -> row.add(cell.asLong()));
        csv.printRecord(row);
      }
    }
    csv.flush();
  }

  /** Escapes a cell that starts like a formula, which a spreadsheet would evaluate. */
  private static String escapeFormula(String cell) {
    return FORMULA.matcher(cell).lookingAt() ? "'" + cell : cell;
  }
}
