package dev.fanoutbench.cli;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.infra.process.JvmCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The program as a real process, with a working folder and a temporary folder of its own. */
final class ProgramProcess implements AutoCloseable {
  final Process process;
  final Path temporary;
  private final Path out;
  private final Path err;

  /** Starts the program. The {@code shell} commands run first, in the shell that then execs it. */
  ProgramProcess(Path folder, String shell, String... arguments) throws IOException {
    this(folder, shell, temporary -> JvmCommand.of(Main.class, 256, temporary), arguments);
  }

  private ProgramProcess(
      Path folder, String shell, Function<Path, List<String>> program, String... arguments)
      throws IOException {
    temporary = Files.createTempDirectory(folder, "tmp");
    out = Files.createTempFile(folder, "out", "");
    err = Files.createTempFile(folder, "err", "");
    List<String> command = new ArrayList<>(List.of("sh", "-c", shell + "\nexec \"$@\"", "sh"));
    command.addAll(program.apply(temporary));
    command.addAll(List.of(arguments));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
  }

  /**
   * Starts the packaged jars through their launcher, with the JVM options that users get.
   *
   * @param archives the folder for the class-data archives that make nodes start quickly
   */
  static ProgramProcess packaged(Path folder, Path archives, String... arguments)
      throws IOException {
    return new ProgramProcess(
        folder,
        "unset JAVA_TOOL_OPTIONS",
        temporary ->
            List.of(
                "env",
                "FANOUT_BENCH_JARS=" + Path.of("target/program").toAbsolutePath(),
                "JAVA_OPTS=-Djava.io.tmpdir=" + temporary + " -Dfanoutbench.archives=" + archives,
                "sh",
                Path.of("src/main/dist/bin/fanout-bench").toAbsolutePath().toString()),
        arguments);
  }

  /** Starts the program with the line's words as its arguments. */
  static ProgramProcess start(Path folder, String line) throws IOException {
    return new ProgramProcess(folder, "", line.split(" ", -1));
  }

  int exitCode() throws InterruptedException {
    assertThat(process.waitFor(170, SECONDS)).as("the program has ended").isTrue();
    return process.exitValue();
  }

  void assertExit(int code) throws Exception {
    assertThat(exitCode()).as(() -> "exit code, after\n" + out() + err()).isEqualTo(code);
  }

  String out() {
    return contentOf(out.toFile());
  }

  /** Returns standard error, without the JVM's notice about {@code JAVA_TOOL_OPTIONS}. */
  String err() {
    return contentOf(err.toFile()).replaceAll("(?m)^Picked up JAVA_TOOL_OPTIONS.*\n", "");
  }

  /** Waits until a node is listening, and returns the program's descendant processes. */
  List<ProcessHandle> awaitNode(Path results) {
    Path log = results.resolve("runs/1-streams/node-1.log");
    await()
        .atMost(Duration.ofMinutes(2))
        .until(() -> Files.exists(log) && Files.readString(log).contains("Listening"));
    return process.descendants().toList();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
