package dev.fanoutbench.bench.macro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs {@code meter.c}, a load generator that shares no code with the harness. The property {@code
 * meter} names another program to use, which must take the same first six arguments and print the
 * same keys.
 */
final class ExternalMeter {
  static final int SECONDS_MEASURED = 4;
  static final int SECONDS_OF_WARM_UP = 2;

  record Measurement(boolean complete, double p50Ms, double p99Ms) {}

  private final ProcessWorkspace workspace;
  private final String program;
  private final int clients;
  private final int rooms;
  private final int roomsPerClient;
  private int runs;

  ExternalMeter(ProcessWorkspace workspace, int clients, int rooms, int roomsPerClient)
      throws IOException {
    this.roomsPerClient = roomsPerClient;
    this.workspace = workspace;
    this.clients = clients;
    this.rooms = rooms;
    String given = System.getProperty("meter", "");
    if (!given.isEmpty() && rooms > 1) {
      throw new IOException("another meter can only load one room");
    }
    program = given.isEmpty() ? CProgram.compile("meter", workspace) : given;
  }

  /** Measures the server at this rate, in rooms that no earlier measurement has used. */
  Measurement measure(ServerProcess server, int rate) throws IOException, InterruptedException {
    String path = "/rooms/" + runs++ + "-";
    List<Object> command = new ArrayList<>(List.of(program, server.port(), path, clients, rate));
    command.addAll(List.of(SECONDS_MEASURED, SECONDS_OF_WARM_UP));
    if (rooms > 1) {
      command.addAll(List.of(rooms, roomsPerClient));
    }
    JsonNode measurement = new ObjectMapper().readTree(CProgram.run(command, workspace));
    server.awaitIdle();
    server.redis().server().call("FLUSHALL").check();
    return new Measurement(
        measurement.required("received").equals(measurement.required("expected")),
        measurement.required("p50_ms").asDouble(),
        measurement.required("p99_ms").asDouble());
  }
}
