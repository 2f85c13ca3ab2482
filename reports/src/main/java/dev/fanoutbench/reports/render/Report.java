package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.findings.BenchPage;
import dev.fanoutbench.reports.findings.Conclusions;
import dev.fanoutbench.reports.findings.Pages;
import dev.fanoutbench.reports.findings.SurveyPage;
import dev.fanoutbench.reports.page.Block;
import dev.fanoutbench.reports.page.DeliveryMaps;
import dev.fanoutbench.reports.page.Page;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Status;
import dev.fanoutbench.reports.result.Survey;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A saved result, rendered.
 *
 * @param text the verdict and the main tables for a terminal, ending with the path of the HTML
 *     report
 */
public record Report(Status status, String text) {
  /** Writes every form of report into the folder, from the files that it holds. */
  public static Report render(ResultFolder folder) throws IOException {
    Page page;
    if (folder.holds(ResultFolder.SURVEY)) {
      page = renderParts(folder);
    } else if (folder.holds(JmhFile.NAME) && !folder.holds(ResultFolder.RESULT)) {
      page = BenchPage.of(JmhFile.read(folder.path().resolve(JmhFile.NAME)));
    } else {
      page = renderData(folder.result(), folder);
    }
    Path html = renderPage(page, folder);
    return new Report(page.status(), PlainText.of(page) + "\nReport: " + html + "\n");
  }

  private static Page renderParts(ResultFolder folder) throws IOException {
    Survey survey = folder.survey();
    List<SurveyPage.Part> parts = new ArrayList<>();
    for (String name : survey.scenarios()) {
      ResultFolder own = folder.within(name);
      if (own.holds(ResultFolder.RESULT)) {
        Result result = own.result();
        Page page = renderData(result, own);
        var unused = renderPage(page, own);
        parts.add(new SurveyPage.Part(ResultFolder.slug(name), result, page));
      }
    }
    return new SurveyPage(survey, parts).page();
  }

  /** Writes the files that are for programs, and returns the page for people. */
  private static Page renderData(Result result, ResultFolder folder) throws IOException {
    Page page = Pages.of(result, folder);
    Conclusions.save(result, folder);
    folder.replace("clients.csv", out -> ClientsCsv.write(result, out));
    folder.write("junit.xml", JunitXml.of(result));
    return page;
  }

  private static Path renderPage(Page page, ResultFolder folder) throws IOException {
    folder.write("summary.md", Markdown.of(page));
    for (Block block : page.body()) {
      if (block instanceof DeliveryMaps maps && !maps.isEmpty()) {
        folder.write("delivery-map.svg", Views.render("sheet.jte", maps));
      }
    }
    return folder.write("report.html", Views.render("report.jte", page));
  }
}
