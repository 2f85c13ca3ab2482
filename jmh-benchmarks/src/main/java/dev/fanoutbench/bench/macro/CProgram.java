package dev.fanoutbench.bench.macro;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Compiles the C programs among this package's resources. */
final class CProgram {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);

  private CProgram() {}

  /** Compiles {@code NAME.c}, and returns the program's path. */
  static String compile(String name, ProcessWorkspace workspace) throws IOException {
    Path folder = workspace.newFolder(name);
    String source = ServerLauncher.copyResource(name + ".c", folder).toString();
    String program = folder.resolve(name).toString();
    List<String> command =
        List.of("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", program, source);
    ChildProcess compiler = workspace.start("cc", command, Map.of(), folder.resolve("log"));
    if (compiler.awaitExit(TIMEOUT).orElse(-1) != 0) {
      compiler.kill();
      throw new IOException("cannot compile " + name + ".c: " + compiler.logTail());
    }
    return program;
  }
}
