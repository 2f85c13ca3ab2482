package dev.fanoutbench.cli;

import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.render.ClientExplanation;
import dev.fanoutbench.reports.view.ClientTimeline;
import dev.fanoutbench.support.command.HelpOption;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench explain}. */
@Command(
    name = "explain",
    description = "Tells what happened to one client of a saved result, and why it lost messages.",
    footer = {
      "%nExamples:",
      "  fanout-bench explain results/monday --client 7",
      "  fanout-bench explain results/monday --client 7 --run pubsub --full"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the required parameter.
final class ExplainCommand implements Callable<Integer> {
  @Parameters(paramLabel = "DIR", description = "The folder that a command saved its result in.")
  private Path folder;

  @Option(
      names = "--client",
      required = true,
      paramLabel = "N",
      description = "The client's number, from 0. In a scenario of jobs, the entity's.")
  private int client;

  @Option(
      names = "--run",
      paramLabel = "RUN",
      description =
          "A variant's name, or one run's folder or number, such as 2-streams or 2. Default: every run.")
  private @Nullable String run;

  @Option(
      names = "--full",
      description =
          "Print every event of a timeline that has more than " + ClientTimeline.MAX_EVENTS + ".")
  private boolean full;

  @Mixin final HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    System.out.print(ClientExplanation.of(new ResultFolder(folder), client, run, full));
    return 0;
  }
}
