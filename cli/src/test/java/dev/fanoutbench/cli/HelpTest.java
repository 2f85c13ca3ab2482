package dev.fanoutbench.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
  @ParameterizedTest
  @MethodSource("commands")
  void eachCommandShowsAnExampleOfItself(String name) {
    String help =
        Main.commandLine().getSubcommands().get(name).getUsageMessage(CommandLine.Help.Ansi.OFF);

    assertThat(help).containsPattern("(?s)Examples?:.*fanout-bench " + name);
  }

  static Set<String> commands() {
    return Main.commandLine().getSubcommands().keySet();
  }
}
