package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.BenchPage;
import dev.fanoutbench.reports.page.PageFactory;
import dev.fanoutbench.reports.page.SuitePage;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.reports.verdict.ConclusionWriter;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.ReportPage;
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
public record RenderedReport(ResultStatus status, String text) {
  /** Writes every form of report into the folder, from the files that it holds. */
  public static RenderedReport render(ResultFolder folder) throws IOException {
    ReportPage page;
    if (folder.holds(ResultFolder.SURVEY)) {
      page = renderParts(folder);
    } else if (folder.holds(JmhFile.NAME) && !folder.holds(ResultFolder.RESULT)) {
      page = BenchPage.of(JmhFile.read(folder.path().resolve(JmhFile.NAME)));
    } else {
      page = renderData(folder.result(), folder);
    }
    Path html = renderPage(page, folder);
    return new RenderedReport(page.status(), TextRenderer.of(page) + "\nReport: " + html + "\n");
  }

  private static ReportPage renderParts(ResultFolder folder) throws IOException {
    SuiteResult suite = folder.suite();
    List<SuitePage.Part> parts = new ArrayList<>();
    for (String name : suite.scenarios()) {
      ResultFolder own = folder.within(name);
      if (own.holds(ResultFolder.RESULT)) {
        ScenarioResult result = own.result();
        ReportPage page = renderData(result, own);
        var unused = renderPage(page, own);
        parts.add(new SuitePage.Part(ResultFolder.slug(name), result, page));
      }
    }
    return new SuitePage(suite, parts).page();
  }

  /** Writes the files that are for programs, and returns the page for people. */
  private static ReportPage renderData(ScenarioResult result, ResultFolder folder)
      throws IOException {
    ReportPage page = PageFactory.of(result, folder);
    ConclusionWriter.save(result, folder);
    folder.replace("clients.csv", out -> ClientsCsv.write(result, out));
    folder.write("junit.xml", JunitXml.of(result));
    return page;
  }

  private static Path renderPage(ReportPage page, ResultFolder folder) throws IOException {
    folder.write("summary.md", MarkdownRenderer.of(page));
    for (PageSection section : page.body()) {
      if (section instanceof DeliveryMaps maps && !maps.isEmpty()) {
        folder.write("delivery-map.svg", TemplateRenderer.render("sheet.jte", maps));
      }
    }
    return folder.write("report.html", TemplateRenderer.render("report.jte", page));
  }
}
