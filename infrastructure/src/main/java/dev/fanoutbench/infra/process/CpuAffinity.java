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

/**
 * The cores on which each party of a run may work. Pinning needs Linux, and its {@code taskset}.
 */
public record CpuAffinity(
    Map<Role, NavigableSet<Integer>> pinned, NavigableSet<Integer> available) {
  /** Who uses the machine. */
  public enum Role {
    NODE,
    REDIS,
    GENERATOR
  }

  public static CpuAffinity unpinned() {
    String allowed =
        ProcFilesystem.field(Path.of("/proc/self/status"), "Cpus_allowed_list")
            .orElse("0-" + (Runtime.getRuntime().availableProcessors() - 1));
    return new CpuAffinity(Map.of(), numbers(allowed));
  }

  /** Reads settings such as {@code node=0} and {@code redis=2-3,5}. */
  public static CpuAffinity parse(List<String> pins) {
    NavigableSet<Integer> available = unpinned().available;
    Map<Role, NavigableSet<Integer>> pinned = new EnumMap<>(Role.class);
    for (String pin : pins) {
      String[] partyAndCores = pin.split("=", -1);
      if (partyAndCores.length != 2
          || !partyAndCores[1].matches("\\d{1,4}(-\\d{1,4})?(,\\d{1,4}(-\\d{1,4})?)*")) {
        throw new IllegalArgumentException(
            "--pin takes a party and its cores, as in node=0 or generator=2-3");
      }
      NavigableSet<Integer> cores = numbers(partyAndCores[1]);
      if (cores.isEmpty() || !available.containsAll(cores)) {
        throw new IllegalArgumentException(
            "--pin " + pin + ": the cores here are " + list(available));
      }
      pinned.put(EnumNames.parse(Role.class, partyAndCores[0]), cores);
    }
    if (!pinned.isEmpty() && Executables.onPath("taskset").isEmpty()) {
      throw new IllegalArgumentException("--pin needs Linux's taskset");
    }
    return new CpuAffinity(pinned, available);
  }

  public NavigableSet<Integer> of(Role role) {
    return pinned.getOrDefault(role, available);
  }

  /** As in "node 0; redis 1"; empty if nothing is pinned. */
  public String describe() {
    return pinned.entrySet().stream()
        .map(each -> EnumNames.of(each.getKey()) + " " + list(each.getValue()))
        .collect(joining("; "));
  }

  /** A child would inherit the generator's cores, so once anything is pinned, everything is. */
  public List<String> command(Role role, List<String> command) {
    return pinned.isEmpty()
        ? command
        : Stream.concat(Stream.of("taskset", "-c", list(of(role))), command.stream()).toList();
  }

  /** Moves every thread of this process. */
  public void pinGenerator() throws IOException, InterruptedException {
    if (pinned.containsKey(Role.GENERATOR)) {
      Process taskset =
          new ProcessBuilder(
                  "taskset",
                  "-a",
                  "-c",
                  "-p",
                  list(of(Role.GENERATOR)),
                  Long.toString(ProcessHandle.current().pid()))
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start();
      if (!taskset.waitFor(10, SECONDS) || taskset.exitValue() != 0) {
        throw new SetupException("taskset could not pin the generator");
      }
    }
  }

  private static String list(NavigableSet<Integer> cores) {
    return cores.stream().map(String::valueOf).collect(joining(","));
  }

  private static NavigableSet<Integer> numbers(String list) {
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
