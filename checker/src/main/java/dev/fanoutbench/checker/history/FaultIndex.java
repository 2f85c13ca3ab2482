package dev.fanoutbench.checker.history;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.plan.BinarySearch;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Indexes a run's faults by time, since a long run has thousands.
 *
 * <p>The <i>control period</i> is the part of a run that ends one second before the first fault.
 * Only a message that was due in it can count as lost without a fault.
 */
public final class FaultIndex {
  private static final long CONTROL_MARGIN_NANOS = SECONDS.toNanos(1);

  private final List<FaultEvent> faults;

  /** For each index, the latest end time of the faults up to that index. */
  private final long[] endNanos;

  private final long controlEndNanos;

  public FaultIndex(List<FaultEvent> events) {
    faults = events.stream().sorted(comparingLong(FaultEvent::fromNanos)).toList();
    endNanos = faults.stream().mapToLong(FaultEvent::toNanos).toArray();
    for (int i = 1; i < endNanos.length; i++) {
      endNanos[i] = Math.max(endNanos[i], endNanos[i - 1]);
    }
    controlEndNanos = controlEndNanos(events);
  }

  public boolean isEmpty() {
    return faults.isEmpty();
  }

  /** Returns the start of the first fault, or NEVER. */
  public long firstNanos() {
    return faults.isEmpty() ? ClientHistory.NEVER : faults.get(0).fromNanos();
  }

  /** Returns the end of the control period. */
  public static long controlEndNanos(List<FaultEvent> faults) {
    return faults.stream().mapToLong(FaultEvent::fromNanos).min().orElse(ClientHistory.NEVER)
        - CONTROL_MARGIN_NANOS;
  }

  public long controlEndNanos() {
    return controlEndNanos;
  }

  /** Returns the last matching fault to begin, of those active at any time in the interval. */
  public Optional<FaultEvent> lastActive(long fromNanos, long toNanos, Predicate<FaultEvent> test) {
    for (int i = begunBy(toNanos) - 1; i >= 0 && endNanos[i] >= fromNanos; i--) {
      if (faults.get(i).toNanos() >= fromNanos && test.test(faults.get(i))) {
        return Optional.of(faults.get(i));
      }
    }
    return Optional.empty();
  }

  /** Returns the first matching fault that began in {@code (fromNanos, toNanos]}. */
  public Optional<FaultEvent> firstStarted(
      long fromNanos, long toNanos, Predicate<FaultEvent> test) {
    int end = begunBy(toNanos);
    return faults.subList(Math.min(begunBy(fromNanos), end), end).stream().filter(test).findFirst();
  }

  private int begunBy(long nanos) {
    return BinarySearch.first(faults.size(), i -> faults.get(i).fromNanos() > nanos);
  }
}
