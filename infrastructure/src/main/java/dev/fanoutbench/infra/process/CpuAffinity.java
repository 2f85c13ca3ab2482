package dev.fanoutbench.infra.process;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.support.EnumNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The CPU cores that each role in a run may use. Pinning needs Linux's {@code taskset}. */
public record CpuAffinity(
    Map<Role, NavigableSet<Integer>> pinned, NavigableSet<Integer> available) {
  /** The kinds of process that can be pinned. */
  public enum Role {
    NODE,
    REDIS,
    GENERATOR
  }

  public static CpuAffinity unpinned() {
    String allowed =
        ProcFilesystem.field(Path.of("/proc/self/status"), "Cpus_allowed_list")
            .orElse("0-" + (Runtime.getRuntime().availableProcessors() - 1));
    return new CpuAffinity(Map.of(), parseCores(allowed));
  }

  /** Reads settings such as {@code node=0} and {@code redis=2-3,5}. */
  public static CpuAffinity parse(List<String> pins) {
    NavigableSet<Integer> available = unpinned().available;
    Map<Role, NavigableSet<Integer>> pinned = new EnumMap<>(Role.class);
    for (String pin : pins) {
      String[] roleAndCores = pin.split("=", -1);
      if (roleAndCores.length != 2
          || !roleAndCores[1].matches("\\d{1,4}(-\\d{1,4})?(,\\d{1,4}(-\\d{1,4})?)*")) {
        throw new IllegalArgumentException(
            "--pin takes a role and its cores, as in node=0 or generator=2-3");
      }
      NavigableSet<Integer> cores = parseCores(roleAndCores[1]);
      if (cores.isEmpty() || !available.containsAll(cores)) {
        throw new IllegalArgumentException(
            "--pin " + pin + ": the cores here are " + formatCores(available));
      }
      pinned.put(EnumNames.parse(Role.class, roleAndCores[0]), cores);
    }
    if (!pinned.isEmpty() && Executables.onPath("taskset").isEmpty()) {
      throw new IllegalArgumentException("--pin needs Linux's taskset");
    }
    return new CpuAffinity(pinned, available);
  }

  public NavigableSet<Integer> of(Role role) {
    return pinned.getOrDefault(role, available);
  }

  /** Describes the pinning, as in "node 0; redis 1"; empty if nothing is pinned. */
  public String describe() {
    return pinned.entrySet().stream()
        .map(each -> EnumNames.of(each.getKey()) + " " + formatCores(each.getValue()))
        .collect(joining("; "));
  }

  /**
   * Wraps a command in {@code taskset}. A child would inherit the generator's cores, so once any
   * role is pinned, every command is wrapped.
   */
  public List<String> command(Role role, List<String> command) {
    return pinned.isEmpty()
        ? command
        : Stream.concat(Stream.of("taskset", "-c", formatCores(of(role))), command.stream())
            .toList();
  }

  /** Pins every thread of this process to the generator's cores, if that role is pinned. */
  public void pinGenerator() throws IOException, InterruptedException {
    if (pinned.containsKey(Role.GENERATOR)) {
      Process taskset =
          new ProcessBuilder(
                  "taskset",
                  "-a",
                  "-c",
                  "-p",
                  formatCores(of(Role.GENERATOR)),
                  Long.toString(ProcessHandle.current().pid()))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (!taskset.waitFor(10, SECONDS) || taskset.exitValue() != 0) {
        throw new SetupException("taskset could not pin the generator");
      }
    }
  }

  private static String formatCores(NavigableSet<Integer> cores) {
    return cores.stream().map(String::valueOf).collect(joining(","));
  }

  private static NavigableSet<Integer> parseCores(String list) {
    return Stream.of(list.split(",", -1))
        .map(range -> range.split("-", -1))
        .flatMap(
            ends ->
                IntStream.rangeClosed(
                        Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]))
                    .boxed())
        .collect(toCollection(TreeSet::new));
  }
}
