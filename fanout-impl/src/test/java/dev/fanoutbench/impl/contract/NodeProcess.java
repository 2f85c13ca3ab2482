package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A node in a JVM of its own, which gets its Redis from {@code REDIS_URL}. */
public final class NodeProcess implements AutoCloseable {
  private static final int HEAP_MEGABYTES = 96;

  /** A generous timeout, since a JVM starts slowly on a busy machine. */
  private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(60);

  private final int port;
  private final int adminPort;
  private final Path log;
  private final ChildProcess child;

  private NodeProcess(List<String> program, String url, int port, List<String> flags)
      throws IOException {
    this.port = port;
    this.adminPort = FreePorts.next();
    this.log = TestRedis.workspace().newFolder("node").resolve("log");
    List<String> command = new ArrayList<>(program);
    command.addAll(List.of("--port", "" + port, "--admin-port", "" + adminPort));
    command.addAll(flags);
    this.child = TestRedis.workspace().start("node", command, Map.of("REDIS_URL", url), log);
  }

  /** Returns once the node accepts connections. */
  public static NodeProcess start(List<String> program, String url, List<String> flags)
      throws IOException, InterruptedException {
    NodeProcess node = new NodeProcess(program, url, FreePorts.next(), flags);
    node.child.awaitReady(() -> FreePorts.accepts(node.port));
    return node;
  }

  public static NodeProcess start(String url, List<String> flags)
      throws IOException, InterruptedException {
    return start(shortLived(), url, flags);
  }

  /** Starts a node without waiting for its port, since it may never listen. */
  public static NodeProcess launch(String url, int port, List<String> flags) throws IOException {
    return new NodeProcess(shortLived(), url, port, flags);
  }

  /** Returns the JVM command without the node's flags. Running out of heap ends the process. */
  public static List<String> program(int heapMegabytes) throws IOException {
    return JvmCommand.of(NodeCommand.class, heapMegabytes, TestRedis.workspace().folder());
  }

  /** Returns the command with C2 turned off, which would only take CPU from the other tests. */
  private static List<String> shortLived() throws IOException {
    List<String> program = new ArrayList<>(program(HEAP_MEGABYTES));
    program.add(1, "-XX:TieredStopAtLevel=1");
    return program;
  }

  public int port() {
    return port;
  }

  public ChildProcess child() {
    return child;
  }

  public long metric(String name) throws IOException {
    return AdminClient.metric(adminPort, name);
  }

  /** Standard output and standard error so far. */
  public String output() throws IOException {
    return Files.readString(log);
  }

  /** Expects exit code 2 and a single line of output, and returns that line. */
  public String awaitRefusal() throws IOException {
    assertThat(child.awaitExit(EXIT_TIMEOUT)).as(output()).hasValue(2);
    assertThat(output()).hasLineCount(1);
    return output().strip();
  }

  @Override
  public void close() {
    child.kill();
  }
}
