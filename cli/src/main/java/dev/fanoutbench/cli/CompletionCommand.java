package dev.fanoutbench.cli;

import dev.fanoutbench.support.command.HelpOption;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code fanout-bench completion}. */
@Command(
    name = "completion",
    description = "Prints the completion script for bash and zsh.",
    footer = {"%nExample:", "  source <(fanout-bench completion)"})
final class CompletionCommand implements Runnable {
  @Mixin final HelpOption help = new HelpOption();

  @Override
  public void run() {
    System.out.print(AutoComplete.bash("fanout-bench", Main.commandLine()));
  }
}
