package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.LuaHelpers;
import dev.fanoutbench.redis.stream.PageQuery;
import dev.fanoutbench.redis.stream.StreamPage;
import dev.fanoutbench.support.HeapLimits;
import dev.fanoutbench.workers.stream.DeadLetter;
import dev.fanoutbench.workers.stream.StreamEntry;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One consumer's commands on one stream. Each throws {@link RedisFailure}. Not thread-safe. */
record GroupMember(RoutingSession session, String stream, ConsumerOptions options) {
  /**
   * Redelivers a pending entry. The delivery count is checked and raised atomically, so that two
   * workers cannot both use the last delivery.
   */
  private static final String REDELIVER =
      LuaHelpers.LIMITED
          + """
      local row = redis.call('XPENDING', KEYS[1], ARGV[1], '(' .. ARGV[3], ARGV[4], 1, ARGV[2])[1]
      if not row then return nil end
      local result
      if row[4] >= tonumber(ARGV[5]) then
        result = {math.min(row[4], 2^31 - 1), 1, redis.call('XRANGE', KEYS[1], row[1], row[1])[1] or {row[1], {}}}
      else
        local read = redis.call('XREADGROUP', 'GROUP', ARGV[1], ARGV[2], 'COUNT', 1, 'STREAMS', KEYS[1], ARGV[3])
        result = {row[4] + 1, 0, read[1][2][1]}
      end
      limited(result[3], tonumber(ARGV[6]))
      return result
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

  /**
   * Dead-letters an entry. Scripts are not rolled back, so the step that can fail comes first. If
   * ARGV[3] is 1, the job's fields are copied inside Redis.
   */
  private static final String DEAD_LETTER =
      """
      if not redis.call('XPENDING', KEYS[1], ARGV[1], ARGV[2], ARGV[2], 1)[1] then return 0 end
      local fields = {unpack(ARGV, 4)}
      local job = ARGV[3] == '1' and redis.call('XRANGE', KEYS[1], ARGV[2], ARGV[2])[1]
      for _, word in ipairs(job and job[2] or {}) do fields[#fields + 1] = word end
      redis.call('XADD', KEYS[2], '*', unpack(fields))
      return redis.call('XACK', KEYS[1], ARGV[1], ARGV[2])
      """;

  /** Deletes a consumer unless it has pending entries, which deleting it would discard. */
  private static final String DELETE_CONSUMER =
      """
      if redis.call('XPENDING', KEYS[1], ARGV[1], '-', '+', 1, ARGV[2])[1] then return 0 end
      return redis.call('XGROUP', 'DELCONSUMER', KEYS[1], ARGV[1], ARGV[2])
      """;

  /** A larger job is dead-lettered unread, since reading and handling it makes several copies. */
  static final int MAX_JOB_BYTES = HeapLimits.shareOfHeap(7, 2 << 20, 1 << 30);

  private static final long MAX_REPLY_BYTES = MAX_JOB_BYTES + (1L << 20);
  private static final int PAGE_BYTES = 256 << 10;
  private static final int CLAIM_COUNT = 100;

  /**
   * A pending entry. It is {@code exhausted} if it had no deliveries left, and so got no new one.
   */
  record Redelivery(StreamEntry entry, int deliveries, boolean exhausted) {
    /** Whether XNACK FATAL released the entry, which sets its delivery count to the maximum. */
    boolean wasRejectedAsFatal() {
      return deliveries == Integer.MAX_VALUE;
    }
  }

  /** Creates the group. Returns false if it already exists. */
  boolean createGroup(String position) {
    Reply reply = session.call(group().create(stream, position));
    if (!reply.isError("BUSYGROUP")) {
      reply.check();
    }
    return reply.succeeded();
  }

  Optional<StreamState> state() {
    return StreamState.read(session, stream);
  }

  /**
   * Acknowledges and clears {@code done}, and in the same round trip waits for one new entry. A
   * blocking read cannot run in a script, so its size in bytes cannot be bounded.
   */
  ReadBatch readOne(List<String> done, Duration block) {
    Command read =
        Command.on(
            stream,
            group().readPrefix(),
            List.of("COUNT", 1),
            block.isZero() ? List.of() : List.of("BLOCK", block.toMillis()),
            List.of("STREAMS", stream, PageQuery.OfGroup.NEW));
    Reply reply = acknowledgeAndCall(done, read.withReplyLimit(MAX_REPLY_BYTES), block);
    return batchOf(newEntries(1).fromPlain(reply, 1));
  }

  /** Like {@link #readOne}, but reads a page of up to {@code count} entries without blocking. */
  ReadBatch readPage(List<String> done, int count) {
    PageQuery query = newEntries(count);
    return batchOf(query.fromScript(acknowledgeAndCall(done, query.script(), Duration.ZERO)));
  }

  void acknowledge(List<String> ids) {
    if (!ids.isEmpty()) {
      session.call(group().acknowledge(stream, ids)).check();
    }
  }

  /** Redelivers this consumer's first pending entry in the range {@code (after, upTo]}. */
  Optional<Redelivery> redeliver(String after, String upTo) {
    Reply reply =
        call(
            "EVAL",
            REDELIVER,
            1,
            stream,
            options.group(),
            options.consumer(),
            after,
            upTo,
            options.maxDeliveries(),
            MAX_JOB_BYTES);
    return reply.isNil()
        ? Optional.empty()
        : Optional.of(
            new Redelivery(
                StreamEntry.of(reply.at(2)),
                (int) reply.at(0).number(),
                reply.at(1).number() == 1));
  }

  /** Claims idle entries by JUSTID, which counts no delivery until an entry is really tried. */
  ConsumerGroup.Claim claim(String from, Duration idle) {
    return ConsumerGroup.Claim.of(session.call(group().claim(stream, idle, from, CLAIM_COUNT)));
  }

  /** Resets the idle time of the entries that this consumer still owns, and returns their IDs. */
  List<String> renew(List<String> ids) {
    return call("EVAL", RENEW, 1, stream, options.group(), options.consumer(), ids).texts();
  }

  /** Dead-letters an entry. Returns false if another worker has settled it meanwhile. */
  boolean deadLetter(StreamEntry entry, int deliveries, String error) {
    return call(
                "EVAL",
                DEAD_LETTER,
                2,
                stream,
                StreamKeys.deadLetters(stream),
                options.group(),
                entry.id(),
                entry.isTooLarge() ? 1 : 0,
                DeadLetter.pairsOf(entry, options.group(), deliveries, error))
            .number()
        == 1;
  }

  /** Removes a consumer from the group, unless it has pending entries. */
  void deleteConsumer(String consumer) {
    call("EVAL", DELETE_CONSUMER, 1, stream, options.group(), consumer).check();
  }

  List<String> consumersIdleFor(Duration time) {
    return call("XINFO", "CONSUMERS", stream, options.group()).list().stream()
        .filter(consumer -> consumer.field("idle").number() > time.toMillis())
        .map(consumer -> consumer.field("name").text())
        .toList();
  }

  private PageQuery newEntries(int count) {
    PageQuery.Size size = new PageQuery.Size(count, PAGE_BYTES, MAX_JOB_BYTES);
    return new PageQuery.OfGroup(stream, group(), PageQuery.OfGroup.NEW, size);
  }

  private static ReadBatch batchOf(StreamPage page) {
    return new ReadBatch(
        page.entries().stream().map(StreamEntry::of).toList(), page.omittedIds(), page.more());
  }

  private Reply acknowledgeAndCall(List<String> done, Command read, Duration block) {
    List<Reply> replies =
        session.exchange(
            done.isEmpty() ? List.of(read) : List.of(group().acknowledge(stream, done), read),
            block);
    replies.get(0).check();
    done.clear();
    return replies.get(replies.size() - 1);
  }

  private ConsumerGroup group() {
    return new ConsumerGroup(options.group(), options.consumer());
  }

  private Reply call(Object... arguments) {
    return session.call(Command.on(stream, arguments));
  }
}
