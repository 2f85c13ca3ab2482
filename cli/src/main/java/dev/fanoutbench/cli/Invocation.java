package dev.fanoutbench.cli;

import dev.fanoutbench.impl.process.Commands;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The command line, as a report gives it to whoever wants to repeat the run. */
final class Invocation {
  private static final String OUT = "--out";

  private Invocation() {}

  /** Quoted for a shell, without passwords, and without the folder, which is taken by then. */
  static String of(CommandSpec command) {
    List<String> words = new ArrayList<>(List.of("fanout-bench"));
    Iterator<String> typed =
        command.root().commandLine().getParseResult().originalArgs().iterator();
    while (typed.hasNext()) {
      String word = typed.next();
      if (word.equals(OUT) && typed.hasNext()) {
        var unused = typed.next();
      } else if (!word.startsWith(OUT + "=")) {
        words.add(quoted(Commands.withoutSecrets(word)));
      }
    }
    return String.join(" ", words);
  }

  private static String quoted(String word) {
    return word.matches("[\\w%+,./:=@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
