package dev.fanoutbench.cli;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.reports.result.ResultStatus;
import dev.fanoutbench.support.command.CommandLines;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.workers.command.WorkerCommand;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code fanout-bench}. */
@Command(
    name = "fanout-bench",
    description = "Measures Redis Pub/Sub against Redis Streams for WebSocket fan-out.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {
      "0:Measured, and every expectation held.",
      "1:An expectation failed, gate found a regression, or inspect an alarm.",
      "2:Bad input, or the set-up failed.",
      "3:The measurement is not valid, or is inconclusive."
    },
    footer = {"", "Start with: fanout-bench run"})
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          PlanCommand.class,
          ScenariosCommand.class,
          ValidateCommand.class,
          CapacityCommand.class,
          GateCommand.class,
          BenchCommand.class,
          ReportCommand.class,
          ExplainCommand.class,
          KubernetesCommand.class,
          CollectCommand.class,
          ShardCommand.class,
          NodeCommand.class,
          WorkerCommand.class,
          InspectCommand.class,
          ReplayCommand.class,
          SizeCommand.class,
          CompletionCommand.class);

  @Mixin final HelpOption help = new HelpOption();

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Show the version.")
  @SuppressWarnings("unused") // picocli acts on it.
  private boolean version;

  private Main() {}

  public static void main(String[] arguments) {
    if (arguments.length == 0 || !List.of("node", "worker").contains(arguments[0])) {
      // The drivers log every reconnect, and here each is the intended result of a fault.
      System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "off");
    }
    // Reading every command's options would delay a node's restart.
    boolean isNode = arguments.length > 0 && arguments[0].equals("node");
    System.exit(commandLine(isNode ? List.of(NodeCommand.class) : COMMANDS).execute(arguments));
  }

  static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    CommandLine root = new CommandLine(new Main());
    commands.forEach(root::addSubcommand);
    CommandLine program = CommandLines.configure(root);
    program
        .getCommandSpec()
        .version("fanout-bench " + Main.class.getPackage().getImplementationVersion());
    // A bug must not look like a failed expectation.
    return program.setExitCodeExceptionMapper(bug -> ResultStatus.INVALID.exitCode());
  }
}
