package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;

/**
 * The due times of the messages that concern one subscription. Those in {@code [owedFromNanos,
 * owedToNanos)} can be lost. Others in {@code [optionalFromNanos, optionalToNanos)} may have been
 * in flight at the join or the leave, and need not arrive. The rest are unexpected.
 *
 * @param number the subscription's place among those of its client, from 0
 */
public record Stay(
    int number,
    long optionalFromNanos,
    long owedFromNanos,
    long owedToNanos,
    long optionalToNanos) {
  public static final Stay WHOLE_RUN = fromSetUp(0, ClientHistory.NEVER);

  /** Returns the stay of a client that has joined before the run. */
  public static Stay fromSetUp(int number, long leaveNanos) {
    return new Stay(number, Long.MIN_VALUE, Long.MIN_VALUE, leaveNanos, ClientHistory.NEVER);
  }

  /** Returns a stay that has not begun, and so is owed nothing. */
  public static Stay planned(int number, long leaveNanos) {
    return new Stay(
        number, ClientHistory.NEVER, ClientHistory.NEVER, leaveNanos, ClientHistory.NEVER);
  }

  public Stay optionalFrom(long nanos) {
    return new Stay(number, nanos, owedFromNanos, owedToNanos, optionalToNanos);
  }

  public Stay owedFrom(long nanos) {
    return new Stay(number, optionalFromNanos, nanos, owedToNanos, optionalToNanos);
  }

  public Stay optionalTo(long nanos) {
    return new Stay(number, optionalFromNanos, owedFromNanos, owedToNanos, nanos);
  }

  public boolean owes(long dueNanos) {
    return dueNanos >= owedFromNanos && dueNanos < owedToNanos;
  }

  /** Returns the sequence number of a track's first message that can be owed. */
  public int firstOwed(Schedule schedule, int track) {
    return schedule.firstDueFrom(track, owedFromNanos);
  }

  /** Returns the sequence number after the last that can be owed, at least {@link #firstOwed}. */
  public int endOfOwed(Schedule schedule, int track) {
    return schedule.firstDueFrom(track, Math.max(owedFromNanos, owedToNanos));
  }
}
