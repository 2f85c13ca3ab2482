package dev.fanoutbench.workers.consume;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.Entry;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One consumer's commands on one stream. Each throws {@link RedisFailure}. One thread uses it. */
record Membership(Session session, String stream, Terms terms) {
  /**
   * The count is checked and raised in one step, so that two workers cannot both use the last
   * delivery.
   */
  private static final String REDELIVER =
      """
      local row = redis.call('XPENDING', KEYS[1], ARGV[1], '(' .. ARGV[3], ARGV[4], 1, ARGV[2])[1]
      if not row then return nil end
      if row[4] >= tonumber(ARGV[5]) then
        return {row[4], 1, redis.call('XRANGE', KEYS[1], row[1], row[1])[1] or {row[1], {}}}
      end
      local read = redis.call('XREADGROUP', 'GROUP', ARGV[1], ARGV[2], 'COUNT', 1, 'STREAMS', KEYS[1], ARGV[3])
      return {row[4] + 1, 0, read[1][2][1]}
      """;

  private static final String RENEW =
      """
      local kept = {}
      for i = 3, #ARGV do
        if redis.call('XPENDING', KEYS[1], ARGV[1], ARGV[i], ARGV[i], 1, ARGV[2])[1] then
          redis.call('XCLAIM', KEYS[1], ARGV[1], ARGV[2], 0, ARGV[i], 'JUSTID')
          kept[#kept + 1] = ARGV[i]
        end
      end
      return kept
      """;

  /** A script is not rolled back, so the step that can fail comes first. */
  private static final String BURY =
      """
      if not redis.call('XPENDING', KEYS[1], ARGV[1], ARGV[2], ARGV[2], 1)[1] then return 0 end
      redis.call('XADD', KEYS[2], '*', unpack(ARGV, 3))
      return redis.call('XACK', KEYS[1], ARGV[1], ARGV[2])
      """;

  /** Removing a consumer would throw its pending entries away. */
  private static final String LEAVE =
      """
      if redis.call('XPENDING', KEYS[1], ARGV[1], '-', '+', 1, ARGV[2])[1] then return 0 end
      return redis.call('XGROUP', 'DELCONSUMER', KEYS[1], ARGV[1], ARGV[2])
      """;

  private static final int CLAIM_COUNT = 100;

  /** {@code spent} if it has had all its deliveries, and was not given another. */
  record Redelivery(Entry entry, int deliveries, boolean spent) {}

  /** One step of a scan, which is over when {@code next} is zero. */
  record Claim(String next, List<String> claimed, List<String> trimmed) {}

  /** Returns whether the group is new. */
  boolean createGroup(String position) {
    Reply reply = call("XGROUP", "CREATE", stream, terms.group(), position, "MKSTREAM");
    if (!reply.isError("BUSYGROUP")) {
      reply.check();
    }
    return reply.succeeded();
  }

  Optional<StreamState> state() {
    return StreamState.read(session, stream);
  }

  /**
   * Acknowledges some entries, which it then takes off the list, and reads new ones in the same
   * round trip.
   */
  List<Entry> read(List<String> done, int count, Duration block) {
    Command read =
        Command.on(
            stream,
            "XREADGROUP",
            "GROUP",
            terms.group(),
            terms.consumer(),
            "COUNT",
            count,
            block.isZero() ? List.of() : List.of("BLOCK", block.toMillis()),
            "STREAMS",
            stream,
            ">");
    List<Reply> replies =
        session.exchange(
            done.isEmpty() ? List.of(read) : List.of(acknowledgement(done), read), block);
    replies.get(0).check();
    done.clear();
    Reply streams = replies.get(replies.size() - 1);
    return streams.isNil()
        ? List.of()
        : streams.at(0).at(1).list().stream().map(Entry::of).toList();
  }

  void acknowledge(List<String> ids) {
    if (!ids.isEmpty()) {
      session.call(acknowledgement(ids)).check();
    }
  }

  /** The first of this consumer's own pending entries after one ID and up to another. */
  Optional<Redelivery> redeliver(String after, String upTo) {
    Reply reply =
        call(
            "EVAL",
            REDELIVER,
            1,
            stream,
            terms.group(),
            terms.consumer(),
            after,
            upTo,
            terms.maxDeliveries());
    return reply.isNil()
        ? Optional.empty()
        : Optional.of(
            new Redelivery(
                Entry.of(reply.at(2)), (int) reply.at(0).number(), reply.at(1).number() == 1));
  }

  /** JUSTID leaves the delivery counts alone, so only an entry whose turn comes is charged. */
  Claim claim(String from, Duration idle) {
    Reply reply =
        call(
            "XAUTOCLAIM",
            stream,
            terms.group(),
            terms.consumer(),
            idle.toMillis(),
            from,
            "COUNT",
            CLAIM_COUNT,
            "JUSTID");
    return new Claim(reply.at(0).text(), texts(reply.at(1)), texts(reply.at(2)));
  }

  /** Resets the idle time of those entries that are still this consumer's, and returns them. */
  List<String> renew(List<String> ids) {
    return texts(call("EVAL", RENEW, 1, stream, terms.group(), terms.consumer(), ids));
  }

  /** Returns false if another worker has dealt with the entry meanwhile. */
  boolean bury(Entry entry, int deliveries, String error) {
    return call(
                "EVAL",
                BURY,
                2,
                stream,
                StreamKeys.deadLetters(stream),
                terms.group(),
                entry.id(),
                DeadLetter.pairsOf(entry, terms.group(), deliveries, error))
            .number()
        == 1;
  }

  /** Removes a consumer from the group, unless it has pending entries. */
  void dismiss(String consumer) {
    call("EVAL", LEAVE, 1, stream, terms.group(), consumer).check();
  }

  List<String> consumersSilentFor(Duration time) {
    return call("XINFO", "CONSUMERS", stream, terms.group()).list().stream()
        .filter(consumer -> consumer.field("idle").number() > time.toMillis())
        .map(consumer -> consumer.field("name").text())
        .toList();
  }

  private Command acknowledgement(List<String> ids) {
    return Command.on(stream, "XACK", stream, terms.group(), ids);
  }

  private Reply call(Object... words) {
    return session.call(Command.on(stream, words));
  }

  private static List<String> texts(Reply array) {
    return array.list().stream().map(Reply::text).toList();
  }
}
