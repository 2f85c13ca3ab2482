package dev.fanoutbench.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Loads a server from outside the JVM. The property {@code meter} names another program to use,
 * which must take the first six arguments of {@code meter.c} and print the same keys.
 */
final class Meter {
  static final int SECONDS_MEASURED = 4;
  static final int SECONDS_OF_WARM_UP = 2;

  private static final Duration TIMEOUT = Duration.ofSeconds(90);

  record Reading(boolean complete, double p50Ms, double p99Ms) {}

  private final ProcessWorkspace workspace;
  private final String program;
  private final int clients;
  private final int rooms;
  private int runs;

  Meter(ProcessWorkspace workspace, int clients, int rooms) throws IOException {
    this.workspace = workspace;
    this.clients = clients;
    this.rooms = rooms;
    String given = System.getProperty("meter", "");
    if (!given.isEmpty() && rooms > 1) {
      throw new IOException("another meter can only load one room");
    }
    program = given.isEmpty() ? compile() : given;
  }

  /** Each reading has rooms of its own. */
  Reading read(Stand.Server server, int rate) throws IOException, InterruptedException {
    List<Object> command =
        new ArrayList<>(
            List.of(
                program,
                server.port(),
                "/rooms/" + runs++ + "-",
                clients,
                rate,
                SECONDS_MEASURED,
                SECONDS_OF_WARM_UP));
    if (rooms > 1) {
      command.add(rooms);
    }
    JsonNode reading = new ObjectMapper().readTree(run(command));
    server.awaitIdle();
    server.redis().server().call("FLUSHALL").check();
    return new Reading(
        reading.required("received").equals(reading.required("expected")),
        reading.required("p50_ms").asDouble(),
        reading.required("p99_ms").asDouble());
  }

  private String compile() throws IOException {
    Path source =
        Files.writeString(workspace.folder().resolve("meter.c"), Stand.resource("meter.c"));
    Path built = source.resolveSibling("meter");
    var unused =
        run(List.of("cc", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread", "-o", built, source));
    return built.toString();
  }

  private String run(List<Object> command) throws IOException {
    Path output = workspace.newFolder("meter").resolve("output");
    ChildProcess child =
        workspace.start("meter", command.stream().map(Object::toString).toList(), Map.of(), output);
    if (child.awaitExit(TIMEOUT).orElse(-1) != 0) {
      child.kill();
      throw new IOException(command.get(0) + " failed: " + child.logTail());
    }
    return Files.readString(output);
  }
}
