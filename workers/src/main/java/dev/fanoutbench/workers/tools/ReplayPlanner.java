package dev.fanoutbench.workers.tools;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.RangeReader;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Plans changes that make Redis deliver entries again. Planning only reads. */
public final class ReplayPlanner {
  /** Moves a dead letter back to its stream, atomically. A second run does not add it again. */
  private static final String REQUEUE =
      """
      if not redis.call('XRANGE', KEYS[2], ARGV[1], ARGV[1])[1] then return 0 end
      redis.call('XADD', KEYS[1], '*', unpack(ARGV, 2))
      return redis.call('XDEL', KEYS[2], ARGV[1])
      """;

  private final RoutingSession session;
  private final String key;
  private final StreamState stream;

  public ReplayPlanner(RoutingSession session, String key) {
    this.session = session;
    this.key = key;
    this.stream =
        StreamState.read(session, key)
            .orElseThrow(() -> new IllegalArgumentException("there is no stream " + key));
  }

  /** Plans to move a group back. Refuses to move it forward, which would skip entries. */
  public PlannedChange rewind(String group, IdRange range) {
    String position = requireGroup(group).position();
    String target = range.justBefore();
    if (EntryId.isAfter(target, position)) {
      throw new IllegalArgumentException(
          "the group %s is at %s, before %s; moving it forward would skip entries"
              .formatted(group, position, range.from()));
    }
    long redelivered = RangeReader.of(session, key, range.from(), position).count();
    return singleCommand(
        "move the group %s of %s back from %s to %s, so that it gets %s again"
            .formatted(group, key, position, target, formatEntries(redelivered)),
        redelivered,
        "XGROUP",
        "SETID",
        key,
        group,
        target);
  }

  /** Formats a count, as in "1 entry" and "2 entries". */
  public static String formatEntries(long entries) {
    return entries + (entries == 1 ? " entry" : " entries");
  }

  public PlannedChange create(String group, IdRange range) {
    if (stream.group(group).isPresent()) {
      throw new IllegalArgumentException(key + " has a group " + group + " already; use --rewind");
    }
    long waiting =
        range.from().equals(EntryId.ZERO) ? stream.length() : range.read(session, key).count();
    return singleCommand(
        "create the group %s of %s at %s, with %s to read"
            .formatted(group, key, range.justBefore(), formatEntries(waiting)),
        waiting,
        "XGROUP",
        "CREATE",
        key,
        group,
        range.justBefore());
  }

  /** Plans to requeue dead letters. The range is of their own IDs, so of when they failed. */
  public PlannedChange requeue(Optional<String> group, IdRange range) {
    var unused = group.map(this::requireGroup);
    String dead = StreamKeys.deadLetters(key);
    Supplier<Stream<DeadLetter>> letters =
        () ->
            range
                .read(session, dead)
                .flatMap(entry -> DeadLetter.of(entry).stream())
                .filter(letter -> group.map(letter.group()::equals).orElse(true));
    long count = letters.get().count();
    return new PlannedChange(
        "move %d dead letters from %s to the end of %s, each for the group that dead-lettered it"
            .formatted(count, dead, key),
        count,
        () ->
            letters
                .get()
                .limit(count)
                .mapToLong(
                    letter ->
                        session
                            .call(
                                Command.on(
                                    key,
                                    "EVAL",
                                    REQUEUE,
                                    2,
                                    key,
                                    dead,
                                    letter.entry().id(),
                                    letter.requeued()))
                            .number())
                .sum());
  }

  private StreamState.GroupState requireGroup(String group) {
    return stream
        .group(group)
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    key
                        + " has no group "
                        + group
                        + "; it has "
                        + stream.groups().stream().map(StreamState.GroupState::name).toList()));
  }

  private PlannedChange singleCommand(String plan, long entries, Object... command) {
    return new PlannedChange(
        plan,
        entries,
        () -> {
          session.call(Command.on(key, command)).check();
          return entries;
        });
  }
}
