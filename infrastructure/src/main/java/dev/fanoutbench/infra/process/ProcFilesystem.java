package dev.fanoutbench.infra.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads fields from Linux's {@code /proc}. */
public final class ProcFilesystem {
  private ProcFilesystem() {}

  /** Returns the value of the first {@code name: value} line; empty without the line or file. */
  public static Optional<String> field(Path file, String name) {
    try (Stream<String> lines = Files.lines(file, ISO_8859_1)) {
      return lines
          .filter(line -> line.startsWith(name))
          .findFirst()
          .map(line -> line.substring(line.indexOf(':') + 1).strip());
    } catch (IOException | UncheckedIOException absent) {
      return Optional.empty();
    }
  }

  /** Returns a field of {@code /proc/PID/status}. */
  public static Optional<String> status(ProcessHandle process, String name) {
    return field(Path.of("/proc", Long.toString(process.pid()), "status"), name + ":");
  }
}
