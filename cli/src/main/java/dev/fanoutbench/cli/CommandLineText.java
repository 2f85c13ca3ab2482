package dev.fanoutbench.cli;

import dev.fanoutbench.support.command.CommandLines;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;

/** Formats the command line that a report gives for repeating the run. */
final class CommandLineText {
  private static final String OUT = "--out";

  private CommandLineText() {}

  /**
   * Returns the shell-quoted command line, without passwords and without {@code --out}, whose
   * folder is then taken.
   */
  static String of(CommandSpec command) {
    return of(command.name(), command, Set.of(OUT));
  }

  /** Returns the same arguments for another command, without some flags and their values. */
  static String of(String name, CommandSpec command, Set<String> omittedFlags) {
    List<String> words = new ArrayList<>(List.of("fanout-bench", name));
    Iterator<String> arguments =
        command.root().commandLine().getParseResult().originalArgs().stream().skip(1).iterator();
    while (arguments.hasNext()) {
      String word = arguments.next();
      if (omittedFlags.contains(word) && arguments.hasNext()) {
        var unused = arguments.next();
      } else if (!omittedFlags.contains(word.split("=", 2)[0])) {
        words.add(quoted(CommandLines.withoutSecrets(word)));
      }
    }
    return String.join(" ", words);
  }

  private static String quoted(String word) {
    return word.matches("[\\w%+,./:=@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
