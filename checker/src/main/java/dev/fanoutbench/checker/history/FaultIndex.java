package dev.fanoutbench.checker.history;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.plan.BinarySearch;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A run's faults by time, of which a long run has thousands. */
public final class FaultIndex {
  private static final long CONTROL_MARGIN_NANOS = SECONDS.toNanos(1);

  private final List<FaultEvent> faults;

  /** The latest end of the faults up to each index. */
  private final long[] endNanos;

  private final long controlEndNanos;

  public FaultIndex(List<FaultEvent> incidents) {
    faults = incidents.stream().sorted(comparingLong(FaultEvent::fromNanos)).toList();
    endNanos = faults.stream().mapToLong(FaultEvent::toNanos).toArray();
    for (int i = 1; i < endNanos.length; i++) {
      endNanos[i] = Math.max(endNanos[i], endNanos[i - 1]);
    }
    controlEndNanos = controlEndNanos(incidents);
  }

  public boolean isEmpty() {
    return faults.isEmpty();
  }

  /** When the first fault began, or never. */
  public long firstNanos() {
    return faults.isEmpty() ? ClientHistory.NEVER : faults.get(0).fromNanos();
  }

  /** What was due from this time on is never lost with no fault. */
  public static long controlEndNanos(List<FaultEvent> faults) {
    return faults.stream().mapToLong(FaultEvent::fromNanos).min().orElse(ClientHistory.NEVER)
        - CONTROL_MARGIN_NANOS;
  }

  public long controlEndNanos() {
    return controlEndNanos;
  }

  /** Of the faults that were under way at some moment between two times, the last to begin. */
  public Optional<FaultEvent> last(long fromNanos, long toNanos, Predicate<FaultEvent> test) {
    for (int i = begunBy(toNanos) - 1; i >= 0 && endNanos[i] >= fromNanos; i--) {
      if (faults.get(i).toNanos() >= fromNanos && test.test(faults.get(i))) {
        return Optional.of(faults.get(i));
      }
    }
    return Optional.empty();
  }

  /** Of the faults that began between two times, the first. */
  public Optional<FaultEvent> next(long fromNanos, long toNanos, Predicate<FaultEvent> test) {
    int end = begunBy(toNanos);
    return faults.subList(Math.min(begunBy(fromNanos), end), end).stream().filter(test).findFirst();
  }

  private int begunBy(long nanos) {
    return BinarySearch.first(faults.size(), i -> faults.get(i).fromNanos() > nanos);
  }
}
