package dev.fanoutbench.infra.process;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tracks a child's descendants and, on Linux, the orphans in its session. Thread-safe. */
final class ProcessTree {
  private final ProcessHandle child;
  private final Consumer<String> toReaper;
  private final Set<ProcessHandle> known = new LinkedHashSet<>();

  /** Set once the whole tree has exited, after which the child's PID may be reused. */
  private boolean allExited;

  ProcessTree(ProcessHandle child, Consumer<String> toReaper) {
    this.child = child;
    this.toReaper = toReaper;
  }

  /** Rescans the tree, reports changes to the reaper, and returns the running descendants. */
  synchronized List<ProcessHandle> scan() {
    if (allExited) {
      return List.of();
    }
    boolean childIsAlive = child.isAlive();
    for (ProcessHandle found : find()) {
      if (!found.equals(child) && isRunning(found) && known.add(found)) {
        toReaper.accept("+" + found.pid());
      }
    }
    for (ProcessHandle gone : known.stream().filter(each -> !isRunning(each)).toList()) {
      known.remove(gone);
      toReaper.accept("-" + gone.pid());
    }
    allExited = !childIsAlive && known.isEmpty();
    return List.copyOf(known);
  }

  private List<ProcessHandle> find() {
    Stream<ProcessHandle> descendants =
        Stream.concat(Stream.of(child), known.stream().filter(this::isOrphan))
            .filter(ProcessHandle::isAlive)
            .flatMap(ProcessHandle::descendants);
    Stream<ProcessHandle> session =
        ProcessHandle.allProcesses()
            .filter(each -> status(each, "NSsid").matches("(.*\\s)?" + child.pid()));
    return Stream.concat(descendants, session).toList();
  }

  private boolean isOrphan(ProcessHandle process) {
    return process
        .parent()
        .filter(parent -> parent.equals(child) || known.contains(parent))
        .isEmpty();
  }

  /** Treats a zombie as dead, because in a container an orphan may never be reaped. */
  private static boolean isRunning(ProcessHandle process) {
    return process.isAlive()
        && !(status(process, "State").startsWith("Z") && status(process, "Threads").equals("1"));
  }

  private static String status(ProcessHandle process, String field) {
    return ProcFilesystem.status(process, field).orElse("");
  }
}
