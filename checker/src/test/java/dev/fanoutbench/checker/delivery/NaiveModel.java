package dev.fanoutbench.checker.delivery;

import static java.util.Comparator.comparingInt;

import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.Tally;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** A literal and slow implementation of the counting rules. */
final class NaiveModel {
  record Message(int track, int sequence) {}

  /** Represents a gap in a client's list of arrivals. */
  static final Message GAP = new Message(-1, -1);

  static final Message UNSCHEDULED = new Message(0, 1000);

  private NaiveModel() {}

  /** {@code accepted} holds the messages that were acknowledged or that any client received. */
  static Tally tally(
      Schedule schedule, int room, Stay stay, List<Message> all, Set<Message> accepted) {
    Predicate<Message> scheduled =
        message -> !message.equals(GAP) && message.sequence < schedule.messagesIn(message.track);
    ToLongFunction<Message> due = message -> schedule.dueNanos(message.track, message.sequence);
    List<Message> arrivals = new ArrayList<>();
    for (Message message : all) {
      boolean outsideStay =
          scheduled.test(message)
              && (due.applyAsLong(message) >= stay.optionalToNanos()
                  || (due.applyAsLong(message) < stay.optionalFromNanos()
                      && !arrivals.contains(GAP)));
      arrivals.add(outsideStay ? UNSCHEDULED : message);
    }
    List<Message> owed =
        accepted.stream()
            .filter(
                message ->
                    due.applyAsLong(message) >= stay.owedFromNanos()
                        && due.applyAsLong(message) < stay.owedToNanos())
            .toList();
    Predicate<Message> ofRoom =
        message ->
            !message.equals(GAP)
                && schedule.roomOf(message.track) == room
                && message.sequence < schedule.messagesIn(message.track);
    List<Message> copies = arrivals.stream().filter(ofRoom).toList();
    List<Message> firsts = copies.stream().distinct().toList();
    List<Message> lost =
        owed.stream().filter(ofRoom).filter(message -> !firsts.contains(message)).toList();
    long outOfOrder =
        firsts.stream()
            .filter(
                message ->
                    firsts.subList(0, firsts.indexOf(message)).stream()
                        .anyMatch(
                            earlier ->
                                earlier.track == message.track
                                    && earlier.sequence > message.sequence))
            .count();
    long silent = 0;
    Set<Integer> neededGaps = new HashSet<>();
    for (Message message : lost) {
      List<Message> neighbours =
          firsts.stream().filter(each -> each.track == message.track).toList();
      int below =
          neighbours.stream()
              .filter(each -> each.sequence < message.sequence)
              .max(comparingInt(Message::sequence))
              .map(arrivals::indexOf)
              .orElse(0);
      int above =
          neighbours.stream()
              .filter(each -> each.sequence > message.sequence)
              .min(comparingInt(Message::sequence))
              .map(arrivals::indexOf)
              .orElse(arrivals.size());
      List<Integer> gaps =
          IntStream.range(Math.min(below, above), Math.max(below, above))
              .filter(i -> arrivals.get(i).equals(GAP))
              .boxed()
              .toList();
      silent += gaps.isEmpty() ? 1 : 0;
      neededGaps.addAll(gaps);
    }
    long gaps = Collections.frequency(arrivals, GAP);
    return new Tally(
        owed.stream().filter(ofRoom).count(),
        firsts.stream().filter(owed::contains).count(),
        lost.size(),
        silent,
        (long) copies.size() - firsts.size(),
        outOfOrder,
        arrivals.size() - gaps - copies.size(),
        0,
        0,
        gaps,
        gaps - neededGaps.size());
  }
}
