package dev.fanoutbench.workers.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The memory that a stream will take, on the Redis that was asked.
 *
 * @param bytes what {@code used_memory}, which maxmemory limits, will grow by
 * @param calculated whether that follows from Redis's layout, and was not weighed
 * @param estimated whether Redis refused MEMORY USAGE or the scratch stream
 * @param allocatedBytes the same as {@code bytes}; none if Redis refused to weigh a stream
 * @param memoryUsageBytes what MEMORY USAGE will say, which Redis 8 counts without the space that
 *     is allocated and unused; none if Redis will not tell
 * @param maxlen the entries that arrive within the retention
 * @param sampledEntries how many were really written
 * @param notes why a figure is calculated or missing
 */
public record MemoryEstimate(
    long bytes,
    boolean calculated,
    boolean estimated,
    @Nullable Long allocatedBytes,
    @Nullable Long memoryUsageBytes,
    long maxlen,
    double bytesPerEntry,
    long sampledEntries,
    List<String> notes) {
  public static final long MAX_PAYLOAD_BYTES = 1 << 20;

  private static final double MAX_ENTRIES = 1e12;
  private static final long SAMPLE_BYTES = 8 << 20;
  private static final long MAX_SAMPLE_ENTRIES = 20_000;
  private static final long BATCH_BYTES = 256 << 10;

  /**
   * A smaller stream is calculated. Its copy lacks the spare 4 KB of the last node, and the script
   * that weighs it allocates about as much.
   */
  private static final long MIN_WEIGHED_BYTES = 128 << 10;

  /** Should this process die, Redis removes the scratch stream by itself. */
  private static final Duration SCRATCH_LIFETIME = Duration.ofMinutes(5);

  /**
   * Nothing else runs during a script, so on a busy server too the growth is the copy's. The first
   * use of a command allocates its statistics, and Redis 8 counts Lua's garbage, so both are dealt
   * with before the first reading.
   */
  private static final String WEIGH_COPY =
      """
      local function used() return tonumber(redis.call('INFO', 'memory'):match('used_memory:(%d+)')) end
      used()
      redis.call('COPY', KEYS[2], KEYS[1])
      collectgarbage()
      local before = used()
      redis.call('COPY', KEYS[1], KEYS[2])
      local after = used()
      redis.call('EXPIRE', KEYS[2], 0)
      return after - before
      """;

  /** The scratch stream's bytes by MEMORY USAGE and by {@code used_memory}, where Redis told. */
  private record Sample(long entries, @Nullable Long usage, @Nullable Long allocated) {}

  /** Fills a scratch stream with entries of one field, and removes it again. */
  public static MemoryEstimate measure(
      RoutingSession session, double rate, Duration retention, long payloadBytes) {
    double entries =
        Math.ceil(
            BigDecimal.valueOf(Double.isFinite(rate) ? rate : 0)
                .multiply(BigDecimal.valueOf(retention.toNanos(), 9))
                .doubleValue());
    if (entries < 1 || entries > MAX_ENTRIES) {
      throw new IllegalArgumentException(
          "rate and retention must be above 0, and make 10^12 entries at most");
    }
    if (payloadBytes < 1 || payloadBytes > MAX_PAYLOAD_BYTES) {
      throw new IllegalArgumentException("the payload must be from 1 byte to 1MB");
    }
    long sampled =
        Math.min((long) entries, Math.min(MAX_SAMPLE_ENTRIES, SAMPLE_BYTES / payloadBytes));
    String key = "fanout-bench:size:{" + UUID.randomUUID() + "}";
    RefusedCommands refused = new RefusedCommands();
    Sample sample = new Sample(0, null, null);
    try {
      if (mayFill(session, key, refused)) {
        fill(session, key, sampled, rate, (int) payloadBytes);
        sample = weigh(session, key, sampled, refused);
      }
    } finally {
      // This removes the key with a command that is needed anyway. If it fails, the key expires.
      var unused = session.call(Command.on(key, "EXPIRE", key, 0));
    }
    long calculated = layoutOf(session).bytes((long) entries, rate, payloadBytes);
    Long allocated = sample.allocated;
    long bytes = calculated;
    boolean weighed = false;
    if (allocated != null && calculated >= MIN_WEIGHED_BYTES) {
      bytes = Math.round(entries * (double) allocated / (double) sampled);
      weighed = true;
    }
    return new MemoryEstimate(
        bytes,
        !weighed,
        sample.usage == null,
        allocated == null ? null : Long.valueOf(bytes),
        sample.usage == null
            ? null
            : Long.valueOf(Math.round(entries * (double) sample.usage / (double) sampled)),
        (long) entries,
        Math.rint(10 * (double) bytes / entries) / 10,
        sample.entries,
        refused.notes());
  }

  private static StreamMemoryModel layoutOf(RoutingSession session) {
    return new StreamMemoryModel(
        setting(session, "stream-node-max-bytes", StreamMemoryModel.DEFAULT.nodeMaxBytes()),
        setting(session, "stream-node-max-entries", StreamMemoryModel.DEFAULT.nodeMaxEntries()));
  }

  /** Managed services often refuse CONFIG, and seldom change these settings. */
  private static long setting(RoutingSession session, String name, long usual) {
    Reply reply = session.call(Command.of("CONFIG", "GET", name));
    return reply.succeeded() && !reply.field(name).isNil()
        ? Long.parseLong(reply.field(name).text())
        : usual;
  }

  /** Tries EXPIRE and XADD without effect, so that nothing is written that could not be removed. */
  private static boolean mayFill(RoutingSession session, String key, RefusedCommands refused) {
    return session
        .exchange(
            List.of(
                Command.on(key, "EXPIRE", key, 0),
                Command.on(key, "XADD", key, "NOMKSTREAM", "*", StreamEntry.DATA, "")))
        .stream()
        .noneMatch(reply -> refused.refused(reply, "no scratch stream was written"));
  }

  private static Sample weigh(
      RoutingSession session, String key, long entries, RefusedCommands refused) {
    Reply usage = session.call(Command.on(key, "MEMORY", "USAGE", key, "SAMPLES", 0));
    Reply copy = session.call(Command.on(key, "EVAL", WEIGH_COPY, 2, key, key + ":copy"));
    return new Sample(
        entries,
        refused.bytes(usage, "MEMORY USAGE is unknown"),
        refused.bytes(copy, "memory is calculated"));
  }

  /**
   * Redis packs an ID by its distance from its neighbours, so the IDs are as far apart as the rate
   * makes them.
   */
  private static void fill(
      RoutingSession session, String key, long entries, double rate, int payloadBytes) {
    byte[] payload = "x".repeat(payloadBytes).getBytes(UTF_8);
    long startMillis = System.currentTimeMillis();
    long perBatch = 1 + BATCH_BYTES / (payloadBytes + 100);
    for (long first = 0; first < entries; first += perBatch) {
      List<Command> batch = new ArrayList<>();
      for (long i = first; i < Math.min(entries, first + perBatch); i++) {
        batch.add(
            Command.on(
                key,
                "XADD",
                key,
                (startMillis + (long) ((double) i * 1000 / rate)) + "-*",
                StreamEntry.DATA,
                payload));
      }
      batch.add(1, Command.on(key, "EXPIRE", key, SCRATCH_LIFETIME.toSeconds()));
      session.exchange(batch).forEach(Reply::check);
    }
  }
}
