package dev.fanoutbench.testbed.ledger;

import static java.util.Comparator.comparingLong;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A run's faults by time, of which a long run has thousands. */
final class FaultIndex {
  private final List<Incident> faults;

  /** The latest end of the faults up to each index. */
  private final long[] endNanos;

  private final long controlEndNanos;

  FaultIndex(List<Incident> incidents) {
    faults = incidents.stream().sorted(comparingLong(Incident::fromNanos)).toList();
    endNanos = faults.stream().mapToLong(Incident::toNanos).toArray();
    for (int i = 1; i < endNanos.length; i++) {
      endNanos[i] = Math.max(endNanos[i], endNanos[i - 1]);
    }
    controlEndNanos = Ledger.controlEndNanos(incidents);
  }

  boolean isEmpty() {
    return faults.isEmpty();
  }

  /** When the first fault began, or never. */
  long firstNanos() {
    return faults.isEmpty() ? Testimony.NEVER : faults.get(0).fromNanos();
  }

  /** What was due from this time on is never lost with no fault. */
  long controlEndNanos() {
    return controlEndNanos;
  }

  /** Of the faults that were under way at some moment between two times, the last to begin. */
  Optional<Incident> last(long fromNanos, long toNanos, Predicate<Incident> test) {
    for (int i = begunBy(toNanos) - 1; i >= 0 && endNanos[i] >= fromNanos; i--) {
      if (faults.get(i).toNanos() >= fromNanos && test.test(faults.get(i))) {
        return Optional.of(faults.get(i));
      }
    }
    return Optional.empty();
  }

  /** Of the faults that began between two times, the first. */
  Optional<Incident> next(long fromNanos, long toNanos, Predicate<Incident> test) {
    int end = begunBy(toNanos);
    return faults.subList(Math.min(begunBy(fromNanos), end), end).stream().filter(test).findFirst();
  }

  private int begunBy(long nanos) {
    return Search.first(faults.size(), i -> faults.get(i).fromNanos() > nanos);
  }
}
