package dev.fanoutbench.bench.macro;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Compiles and runs the C programs among this package's resources. */
final class CProgram {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  private CProgram() {}

  /** Compiles {@code NAME.c}, and returns the program's path. */
  static String compile(String name, ProcessWorkspace workspace) throws IOException {
    Path folder = workspace.newFolder(name);
    String source = ServerLauncher.copyResource(name + ".c", folder).toString();
    String program = folder.resolve(name).toString();
    run(
        List.of("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, source),
        workspace);
    return program;
  }

  /** Runs a command to its end, and returns its output. Throws if it fails or takes too long. */
  static String run(List<Object> command, ProcessWorkspace workspace) throws IOException {
    Path output = workspace.newFolder("program").resolve("output");
    ChildProcess child =
        workspace.start(
            "program", command.stream().map(Object::toString).toList(), Map.of(), output);
    if (child.awaitExit(TIMEOUT).orElse(-1) != 0) {
      child.kill();
      throw new IOException(command.get(0) + " failed: " + child.logTail());
    }
    return Files.readString(output);
  }
}
