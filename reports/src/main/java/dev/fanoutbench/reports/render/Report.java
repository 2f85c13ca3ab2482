package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Result;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/**
 * A saved result, rendered.
 *
 * @param text the comparison for a terminal, ending with the path of the HTML report
 */
public record Report(Result result, String text) {

  /** Writes every form of report into the folder, from the files that it holds. */
  public static Report render(ResultFolder folder) throws IOException {
    Result result = folder.result();
    List<Variant> variants = Variant.allOf(result, folder);
    Findings findings = new Findings(result, variants);
    Tables tables = new Tables(result, variants);
    folder.write("summary.md", Markdown.summary(findings, tables));
    folder.write("clients.csv", ClientsCsv.of(result));
    folder.write("junit.xml", JunitXml.of(result));
    Path html = folder.write("report.html", HtmlReport.of(findings, tables));
    return new Report(result, PlainText.report(findings, tables) + "\nReport: " + html + "\n");
  }
}
