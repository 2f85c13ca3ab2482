package dev.fanoutbench.reports.render;

import dev.fanoutbench.reports.files.JmhFile;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.BenchPage;
import dev.fanoutbench.reports.page.PageFactory;
import dev.fanoutbench.reports.page.PlanPage;
import dev.fanoutbench.reports.page.SuitePage;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.result.SuiteResult;
import dev.fanoutbench.reports.verdict.VerdictJsonWriter;
import dev.fanoutbench.reports.view.DeliveryMaps;
import dev.fanoutbench.reports.view.PageSection;
import dev.fanoutbench.reports.view.ReportPage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The report of a saved result.
 *
 * @param text the verdict and the main tables for a terminal, ending with the path of the HTML
 *     report
 */
public record RenderedReport(ResultStatus status, String text) {
  /** Renders every report format from the folder's files, and writes them into the folder. */
  public static RenderedReport render(ResultFolder folder) throws IOException {
    ReportPage page;
    if (folder.hasFile(ResultFolder.PLAN_FILE)) {
      page = new PlanPage(folder.plan()).page();
    } else if (folder.hasFile(ResultFolder.SUITE_FILE)) {
      page = renderSuite(folder);
    } else if (folder.hasFile(JmhFile.NAME) && !folder.hasFile(ResultFolder.RESULT_FILE)) {
      page = BenchPage.of(JmhFile.read(folder.path().resolve(JmhFile.NAME)));
    } else {
      page = renderData(folder.result(), folder);
    }
    Path html = renderPage(page, folder);
    return new RenderedReport(page.status(), TextRenderer.of(page) + "\nReport: " + html + "\n");
  }

  private static ReportPage renderSuite(ResultFolder folder) throws IOException {
    SuiteResult suite = folder.suite();
    List<SuitePage.Part> parts = new ArrayList<>();
    for (String name : suite.scenarios()) {
      ResultFolder scenarioFolder = folder.scenarioFolder(name);
      if (scenarioFolder.hasFile(ResultFolder.RESULT_FILE)) {
        ScenarioResult result = scenarioFolder.result();
        ReportPage page = renderData(result, scenarioFolder);
        var unused = renderPage(page, scenarioFolder);
        parts.add(new SuitePage.Part(ResultFolder.slug(name), result, page));
      }
    }
    return new SuitePage(suite, parts).page();
  }

  /** Writes the machine-readable files, and returns the page to render. */
  private static ReportPage renderData(ScenarioResult result, ResultFolder folder)
      throws IOException {
    ReportPage page = PageFactory.of(result, folder);
    VerdictJsonWriter.save(result, folder);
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
