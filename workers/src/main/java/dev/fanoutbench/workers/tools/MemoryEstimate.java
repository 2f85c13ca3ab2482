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
 * An estimate of the memory that a stream will take on a given Redis server.
 *
 * @param bytes the expected growth of {@code used_memory}, which maxmemory limits
 * @param calculated whether {@code bytes} comes from {@link StreamMemoryModel}, not a measurement
 * @param estimated whether the size is only an estimate, because Redis refused to measure it
 * @param allocatedBytes the same as {@code bytes}; null if Redis refused the measurement
 * @param memoryUsageBytes what MEMORY USAGE will report, which on Redis 8 excludes allocated but
 *     unused space; null if Redis refuses the command
 * @param maxlen the number of entries that arrive within the retention
 * @param sampledEntries the number of entries written to the scratch stream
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
   * The size of a smaller stream is calculated, not measured. A measurement can be off by about 4
   * KB: the spare room in the stream's last listpack, and what the measuring script allocates.
   */
  private static final long MIN_MEASURED_BYTES = 128 << 10;

  /** The scratch stream's TTL, so that Redis removes it if this process dies. */
  private static final Duration SCRATCH_LIFETIME = Duration.ofMinutes(5);

  /**
   * Measures how much {@code used_memory} grows when a stream is copied. Nothing else runs during a
   * script, so this works on a busy server too. A command's first use allocates its statistics, and
   * Redis 8 counts Lua's garbage, so both are dealt with before the first reading.
   */
  private static final String MEASURE_COPY =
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

  /** The scratch stream's bytes by MEMORY USAGE and by {@code used_memory}; null if refused. */
  private record Sample(long entries, @Nullable Long usage, @Nullable Long allocated) {}

  /** Estimates from a scratch stream of one-field entries, which it fills and then removes. */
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
        sample = measureSample(session, key, sampled, refused);
      }
    } finally {
      // This removes the key with a command that is needed anyway. If it fails, the key expires.
      var unused = session.call(Command.on(key, "EXPIRE", key, 0));
    }
    long calculated = memoryModelOf(session).bytes((long) entries, rate, payloadBytes);
    Long allocated = sample.allocated;
    long bytes = calculated;
    boolean measured = false;
    if (allocated != null && calculated >= MIN_MEASURED_BYTES) {
      bytes = Math.round(entries * (double) allocated / (double) sampled);
      measured = true;
    }
    return new MemoryEstimate(
        bytes,
        !measured,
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

  private static StreamMemoryModel memoryModelOf(RoutingSession session) {
    return new StreamMemoryModel(
        setting(session, "stream-node-max-bytes", StreamMemoryModel.DEFAULT.nodeMaxBytes()),
        setting(session, "stream-node-max-entries", StreamMemoryModel.DEFAULT.nodeMaxEntries()));
  }

  /**
   * Reads a setting, or assumes its default: managed services often refuse CONFIG, and seldom
   * change these settings.
   */
  private static long setting(RoutingSession session, String name, long defaultValue) {
    Reply reply = session.call(Command.of("CONFIG", "GET", name));
    return reply.succeeded() && !reply.field(name).isNil()
        ? Long.parseLong(reply.field(name).text())
        : defaultValue;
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

  private static Sample measureSample(
      RoutingSession session, String key, long entries, RefusedCommands refused) {
    Reply usage = session.call(Command.on(key, "MEMORY", "USAGE", key, "SAMPLES", 0));
    Reply copy = session.call(Command.on(key, "EVAL", MEASURE_COPY, 2, key, key + ":copy"));
    return new Sample(
        entries,
        refused.bytes(usage, "MEMORY USAGE is unknown"),
        refused.bytes(copy, "memory is calculated"));
  }

  /**
   * Fills the scratch stream. Redis delta-encodes IDs, so they are spaced as the rate would space
   * them.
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
