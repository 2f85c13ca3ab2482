package dev.fanoutbench.testbed.fleet;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.CappedLog;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.SecretMasker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A build of this program, from which a run starts its nodes. All builds get the same JVM and
 * options, so that any difference between them comes from their code.
 *
 * @param archives the folder in which its nodes may keep class-data archives
 */
public record ProgramBuild(String classPath, Optional<Path> archives) {
  /** The running build. The launcher names the archive folder, and empties it at each build. */
  public static final ProgramBuild CURRENT =
      new ProgramBuild(
          JvmCommand.ownClassPath(),
          Optional.ofNullable(System.getProperty("fanoutbench.archives")).map(Path::of));

  private static final String LAUNCHER = "fanout-bench";
  private static final String JARS = "cli/target/program";
  private static final Duration BUILD_TIMEOUT = Duration.ofMinutes(15);

  /** Returns the checkout's root, if the path is a checkout or its launcher script. */
  public static Optional<Path> checkoutAt(Path path) throws IOException {
    if (!Files.exists(path)) {
      return Optional.empty();
    }
    Path real = path.toRealPath();
    return Optional.of(
            Files.isRegularFile(real) && real.endsWith(LAUNCHER) ? real.resolveSibling("") : real)
        .filter(root -> Executables.isProgram(root.resolve(LAUNCHER)));
  }

  /** Returns a checkout's build, after its own launcher has rebuilt it if it was stale. */
  public static ProgramBuild of(Path checkout, ProcessWorkspace workspace)
      throws IOException, InterruptedException {
    Path logFile = workspace.newFolder("build").resolve("build.log");
    try (CappedLog log = new CappedLog(logFile, SecretMasker.NONE)) {
      List<String> command = List.of(checkout.resolve(LAUNCHER).toString(), "--help");
      ChildProcess launcher = workspace.startTree("build", command, Map.of(), checkout, log);
      if (launcher.awaitExit(BUILD_TIMEOUT).orElse(-1) != 0) {
        launcher.kill();
        throw new SetupException("cannot build " + checkout + ": " + launcher.logTail());
      }
    }
    Path jars = checkout.resolve(JARS);
    if (!Files.isDirectory(jars)) {
      throw new SetupException(checkout + " is not a checkout of fanout-bench: it has no " + JARS);
    }
    return new ProgramBuild(jars + "/*", Optional.of(jars));
  }
}
