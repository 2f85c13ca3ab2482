package dev.fanoutbench.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

/**
 * The outcome of a command that ran in the test's own JVM. A command that starts processes, or that
 * depends on its working folder or environment, needs a {@link ProgramProcess} instead.
 */
record ProgramCall(int exitCode, String out, String err) {
  /** Runs the program while capturing {@link System#out} and {@link System#err}. */
  static ProgramCall of(String... arguments) {
    PrintStream usualOut = System.out;
    PrintStream usualErr = System.err;
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      int exitCode = Main.commandLine().execute(arguments);
      return new ProgramCall(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    } finally {
      System.setOut(usualOut);
      System.setErr(usualErr);
    }
  }

  /** Expects exit code 2 and no output but one line on standard error, and returns that line. */
  String refusal() {
    assertThat(exitCode).as("exit code, after%n%s%s", out, err).isEqualTo(2);
    assertThat(out).isEmpty();
    assertThat(err).hasLineCount(1).startsWith("fanout-bench: ");
    return err.strip();
  }
}
