package dev.fanoutbench.testbed.monitor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fanoutbench.checker.history.TrimLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.testbed.payload.Marker;
import dev.fanoutbench.testbed.run.RunContext;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;

/**
 * Reads the oldest entry of each room's stream during a run, on its own thread and connection. The
 * sampling times depend only on the schedule, and rooms without a stream are queried too, so every
 * variant's Redis gets the same commands.
 */
public final class TrimSampler implements AutoCloseable {
  private static final int TICKS_PER_SECOND = 10;

  /** A busy room is read once for this many of its messages, but at most on every tick. */
  private static final int MESSAGES_PER_READ = 50;

  /** All other rooms share this many reads a second, or fewer if the payload is large. */
  private static final int SHARED_READS_PER_SECOND = 100;

  private static final int SHARED_BYTES_PER_SECOND = 1 << 20;
  private static final int PAGE_BYTES = 4 << 20;
  private static final int MAX_PAGE_ROOMS = 500;
  private static final int MAX_FOREIGN_ENTRIES = 16;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private record ForeignEntry(String id, long nextIdentity) {}

  private final RedisObserver redis;
  private final RunContext run;
  private final List<String> keys;
  private final String field;
  private final Marker marker;
  private final int pageRooms;
  private final int[] periodTicks;
  private final TrimLog log = new TrimLog();
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-trim-sampler");
  private final Map<Integer, ForeignEntry> foreignEntries = new HashMap<>();
  private long tick;

  /** {@code keys} has one key per room, or is empty. {@code field} holds an entry's message. */
  public TrimSampler(
      String url, RunContext run, List<String> keys, String field, Marker marker, int payloadBytes)
      throws IOException {
    this.run = run;
    this.keys = keys;
    this.field = field;
    this.marker = marker;
    pageRooms = Math.max(1, Math.min(MAX_PAGE_ROOMS, PAGE_BYTES / payloadBytes));
    periodTicks = periodTicks(run.schedule(), payloadBytes);
    redis = new RedisObserver(url);
  }

  /** Starts sampling. The run's clock must be running. */
  public void start() {
    var unused =
        Threads.repeat(thread, Duration.ofSeconds(1).dividedBy(TICKS_PER_SECOND), this::sample);
  }

  /** Stops sampling, and returns the samples. */
  public TrimLog finish() throws InterruptedException {
    thread.shutdown();
    if (thread.awaitTermination(TIMEOUT.toMillis(), MILLISECONDS)) {
      return log;
    }
    run.diagnostics()
        .warn("the streams' trimming could not be read, so losses may stay unexplained");
    return new TrimLog();
  }

  @Override
  public void close() {
    thread.shutdownNow();
    redis.close();
  }

  /** Returns, for each room, the number of ticks between two samples. */
  static int[] periodTicks(Schedule schedule, int payloadBytes) {
    double ticks = schedule.lengthNanos() / 1e9 * TICKS_PER_SECOND;
    double sharedReads =
        Math.min(SHARED_READS_PER_SECOND, (double) SHARED_BYTES_PER_SECOND / payloadBytes);
    double longest = schedule.rooms() / sharedReads * TICKS_PER_SECOND;
    return IntStream.range(0, schedule.rooms())
        .mapToDouble(room -> ticks * MESSAGES_PER_READ / schedule.messagesInRoom(room))
        .mapToInt(period -> (int) Math.ceil(Math.min(period, longest)))
        .toArray();
  }

  private void sample() {
    long now = tick++;
    List<Integer> rooms =
        IntStream.range(0, keys.size())
            .filter(room -> (now + room) % periodTicks[room] == 0)
            .boxed()
            .toList();
    for (int first = 0; first < rooms.size(); first += pageRooms) {
      List<Integer> page = rooms.subList(first, Math.min(rooms.size(), first + pageRooms));
      long beganNanos = run.clock().nowNanos();
      List<Reply> replies = redis.oldestEntries(page.stream().map(keys::get).toList(), 1);
      long endedNanos = run.clock().nowNanos();
      for (int i = 0; i < page.size(); i++) {
        // A fault can make Redis unreachable. Losses that need this sample stay unexplained.
        if (replies.get(i).succeeded()) {
          recordOldest(page.get(i), replies.get(i).list(), beganNanos, endedNanos);
        }
      }
    }
  }

  /**
   * Returns the identity of the first message or probe after a foreign oldest entry, such as the
   * one with which a node creates a stream. The result is cached while that entry is the oldest.
   */
  private long identityAfter(int room, String id) {
    ForeignEntry known = foreignEntries.get(room);
    if (known != null && known.id.equals(id)) {
      return known.nextIdentity;
    }
    int count = Math.min(MAX_FOREIGN_ENTRIES, pageRooms + 1);
    Reply reply = redis.oldestEntries(List.of(keys.get(room)), count).get(0);
    List<Reply> entries = reply.succeeded() ? reply.list() : List.of();
    for (Reply entry : entries) {
      long identity = RedisObserver.identityOf(entry, field, marker);
      if (identity != Marker.NONE && entries.get(0).at(0).text().equals(id)) {
        foreignEntries.put(room, new ForeignEntry(id, identity));
        return identity;
      }
    }
    return Marker.NONE;
  }

  private void recordOldest(int room, List<Reply> entries, long beganNanos, long endedNanos) {
    if (entries.isEmpty()) {
      log.add(room, TrimLog.EMPTY, 0, beganNanos, endedNanos);
      return;
    }
    long identity = RedisObserver.identityOf(entries.get(0), field, marker);
    if (identity == Marker.NONE) {
      identity = identityAfter(room, entries.get(0).at(0).text());
    }
    Schedule schedule = run.schedule();
    int track = Marker.track(identity);
    int sequence = Marker.sequence(identity);
    if (identity == Marker.NONE) {
      return;
    }
    if (Marker.isProbe(identity)) {
      int position = Marker.isClosingProbe(identity) ? TrimLog.EMPTY : TrimLog.BEFORE_ALL;
      log.add(room, position, 0, beganNanos, endedNanos);
    } else if (schedule.roomOf(track) == room && sequence < schedule.messagesIn(track)) {
      log.add(room, track, sequence, beganNanos, endedNanos);
    }
  }
}
