package dev.fanoutbench.cli;

import dev.fanoutbench.support.command.CommandLines;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

/** The command line, as a report gives it to whoever wants to repeat the run. */
final class CommandLineText {
  private static final String OUT = "--out";

  private CommandLineText() {}

  /** Quoted for a shell, without passwords, and without the folder, which is taken by then. */
  static String of(CommandSpec command) {
    return of(command.name(), command, Set.of(OUT));
  }

  /** The same arguments for another command, less some flags and their values. */
  static String of(String name, CommandSpec command, Set<String> without) {
    List<String> words = new ArrayList<>(List.of("fanout-bench", name));
    Iterator<String> typed =
        command.root().commandLine().getParseResult().originalArgs().stream().skip(1).iterator();
    while (typed.hasNext()) {
      String word = typed.next();
      if (without.contains(word) && typed.hasNext()) {
        var unused = typed.next();
      } else if (!without.contains(word.split("=", 2)[0])) {
        words.add(quoted(CommandLines.withoutSecrets(word)));
      }
    }
    return String.join(" ", words);
  }

  private static String quoted(String word) {
    return word.matches("[\\w%+,./:=@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
