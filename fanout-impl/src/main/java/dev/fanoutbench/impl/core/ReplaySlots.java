package dev.fanoutbench.impl.core;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;

/**
 * Limits the pages that one socket's rooms replay at a time, and lets the rooms take turns. Replays
 * then leave space in the socket's buffer for the rooms that are up to date. Belongs to the
 * socket's loop.
 */
final class ReplaySlots {
  private static final int PAGES = 3;

  private final Consumer<Runnable> whenDrained;
  private final Deque<Runnable> waiting = new ArrayDeque<>(0);
  private int free = PAGES;

  /** {@code whenDrained} runs an action once the socket has written what it was given. */
  ReplaySlots(Consumer<Runnable> whenDrained) {
    this.whenDrained = whenDrained;
  }

  /** Takes a slot. If none is free, returns false, and runs {@code retry} once one is. */
  boolean tryTake(Runnable retry) {
    if (free == 0) {
      waiting.add(retry);
      return false;
    }
    free--;
    return true;
  }

  /** Frees a slot once its page has been written. */
  void release() {
    whenDrained.accept(
        () -> {
          free++;
          while (free > 0 && !waiting.isEmpty()) {
            waiting.remove().run();
          }
        });
  }

  /** Forgets a wait whose room has been left. */
  void cancel(Runnable retry) {
    waiting.remove(retry);
  }
}
