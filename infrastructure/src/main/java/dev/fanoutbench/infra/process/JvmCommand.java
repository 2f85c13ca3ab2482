package dev.fanoutbench.infra.process;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Builds the command lines that start child JVMs. */
public final class JvmCommand {
  /**
   * The options for nodes. A node touches many clients for each message, so it gets huge pages. The
   * optimizing compiler waits six times as long as by default, since it would otherwise spend a
   * third of a node's start on code that only starts the node.
   */
  public static final List<String> NODE_OPTIONS =
      List.of(
          "-XX:+UseTransparentHugePages",
          "-XX:Tier4InvocationThreshold=30000",
          "-XX:Tier4MinInvocationThreshold=3600",
          "-XX:Tier4CompileThreshold=90000",
          "-XX:Tier4BackEdgeThreshold=240000");

  private JvmCommand() {}

  /** Returns a command, without arguments, that runs a main class in a JVM with capped memory. */
  public static List<String> of(Class<?> main, int heapMegabytes, Path temporaryFolder) {
    return of(ownClassPath(), main, heapMegabytes, temporaryFolder);
  }

  /** Returns such a command for the class of the same name on another class path. */
  public static List<String> of(
      String classPath, Class<?> main, int heapMegabytes, Path temporaryFolder) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xms" + heapMegabytes + "m",
        "-Xmx" + heapMegabytes + "m",
        "-XX:MaxDirectMemorySize=" + heapMegabytes + "m",
        "-XX:+ExitOnOutOfMemoryError",
        // The default collector depends on the machine's size, which alone would change results.
        "-XX:+UseSerialGC",
        // A killed JVM would leave its performance data behind in /tmp.
        "-XX:-UsePerfData",
        "-XX:+IgnoreUnrecognizedVMOptions",
        "--enable-native-access=ALL-UNNAMED",
        "-Djava.io.tmpdir=" + temporaryFolder,
        "-cp",
        classPath,
        main.getName());
  }

  public static String ownClassPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .map(entry -> Path.of(entry).toAbsolutePath().toString())
        .collect(joining(File.pathSeparator));
  }
}
