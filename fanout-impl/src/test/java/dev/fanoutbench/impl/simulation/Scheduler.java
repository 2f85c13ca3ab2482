package dev.fanoutbench.impl.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** The virtual clock of one run, with its only source of randomness and its trace. */
final class Scheduler {
  static final long SECOND_MICROS = 1_000_000;

  private static final int MAX_EVENTS = 5_000_000;
  private static final long[] TYPICAL_DELAYS_MICROS = {10, 200, 2_000, 20_000};

  /** A task that has yet to run. Events of the same time run in the order of their creation. */
  record Event(long micros, int sequence, Runnable task) implements Comparable<Event> {
    @Override
    public int compareTo(Event other) {
      return micros != other.micros
          ? Long.compare(micros, other.micros)
          : Integer.compare(sequence, other.sequence);
    }
  }

  /** A line of the trace, which is formatted only when the trace is read. */
  private record Line(long micros, String format, List<Object> arguments) {
    @Override
    public String toString() {
      return "%10d us  %s".formatted(micros, format.formatted(arguments.toArray()));
    }
  }

  private final SplittableRandom random;
  private final PriorityQueue<Event> events = new PriorityQueue<>();
  private final List<Line> trace = new ArrayList<>();
  private long nowMicros;
  private int created;
  private boolean healed;

  Scheduler(long seed) {
    random = new SplittableRandom(seed);
  }

  long nowMicros() {
    return nowMicros;
  }

  Event after(long micros, Runnable task) {
    if (++created > MAX_EVENTS) {
      throw new AssertionError("the node is busy without end");
    }
    Event event = new Event(nowMicros + micros, created, task);
    events.add(event);
    return event;
  }

  void cancel(Event event) {
    events.remove(event);
  }

  void runFor(long micros) {
    long end = nowMicros + micros;
    while (!events.isEmpty() && events.element().micros <= end) {
      Event event = events.remove();
      nowMicros = event.micros;
      event.task.run();
    }
    nowMicros = end;
  }

  boolean isIdle() {
    return events.isEmpty();
  }

  /** Ends all faults: from now on every delay is short, and no request fails at random. */
  void heal() {
    healed = true;
  }

  boolean fails(int percent) {
    return !healed && chance(percent);
  }

  /** Picks a component's typical delay, so that runs differ in which component is the slow one. */
  long typicalDelayMicros() {
    return TYPICAL_DELAYS_MICROS[random.nextInt(TYPICAL_DELAYS_MICROS.length)];
  }

  /** Returns a delay that is mostly below the typical one, and sometimes far above it. */
  long delayMicros(long typicalMicros) {
    long most = healed ? 100 : chance(5) ? typicalMicros * 50 : typicalMicros;
    return 1 + random.nextLong(most);
  }

  boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  /** Returns a random number, both ends included. */
  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Adds a line to the trace. The arguments must not change afterwards. */
  void log(String format, Object... arguments) {
    trace.add(new Line(nowMicros, format, List.of(arguments)));
  }

  List<String> trace() {
    return trace.stream().map(Line::toString).toList();
  }
}
