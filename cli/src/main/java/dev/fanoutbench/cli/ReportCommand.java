package dev.fanoutbench.cli;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.RenderedReport;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench report}. */
@Command(
    name = "report",
    description = "Renders a saved result again, and exits as its run did.",
    footer = {"%nExample:", "  fanout-bench report results/monday"})
@SuppressWarnings("NullAway.Init") // picocli fills in the required parameter.
final class ReportCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "The folder that a command saved its result in.")
  private Path folder;

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    RenderedReport report = RenderedReport.render(new ResultFolder(folder));
    System.out.print(report.text());
    return report.status().exitCode();
  }
}
