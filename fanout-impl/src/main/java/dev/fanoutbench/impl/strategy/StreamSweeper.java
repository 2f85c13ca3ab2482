package dev.fanoutbench.impl.strategy;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.ServerAddress;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies a {@link StreamCleanupPolicy} to every room's stream in Redis, whichever node created it.
 * It scans the keys repeatedly, slowly unless it finds much to remove. State belongs to its thread.
 */
public final class StreamSweeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StreamSweeper.class);
  private static final String START = "0";
  private static final int KEYS_PER_STEP = 200;
  private static final Duration PAUSE_BETWEEN_SCANS = Duration.ofSeconds(3);
  private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(30);
  private static final Duration PAUSE_PER_ROOM = Duration.ofMillis(10);
  private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

  /** A scan that removes little pauses for this many times as long as each step took. */
  private static final int IDLE_SLOWDOWN = 100;

  /** The scan speeds up if a step removed something from at least one in this many rooms. */
  private static final int ROOMS_PER_REMOVAL = 10;

  private final RedisClient redis;
  private final StreamCleanupPolicy cleanup;
  private final Predicate<String> isOpen;
  private final NodeMetrics metrics;
  private final RoutingSession session;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-sweeper");
  private final Deque<ServerAddress> unscanned = new ArrayDeque<>();
  private String cursor = START;
  private boolean warned;

  /** {@code isOpen} tells whether a room has clients on this node. */
  public StreamSweeper(
      RedisClient redis,
      StreamCleanupPolicy cleanup,
      Predicate<String> isOpen,
      NodeMetrics metrics) {
    this.isOpen = isOpen;
    this.redis = redis;
    this.cleanup = cleanup;
    this.metrics = metrics;
    this.session = redis.session();
    stepAfter(PAUSE_BETWEEN_SCANS);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    session.close();
  }

  private void stepAfter(Duration pause) {
    var unused =
        thread.schedule(Threads.reportingFailures(this::step), pause.toNanos(), NANOSECONDS);
  }

  private void step() {
    if (unscanned.isEmpty()) {
      unscanned.addAll(redis.masters());
    }
    Duration pause;
    try {
      pause = sweepNextKeys(unscanned.element());
    } catch (RedisFailure failure) {
      cursor = START;
      pause = countFailure(failure) ? PAUSE_AFTER_REFUSAL : Duration.ZERO;
    }
    if (cursor.equals(START)) {
      unscanned.remove();
    }
    stepAfter(unscanned.isEmpty() ? pause.plus(PAUSE_BETWEEN_SCANS) : pause);
  }

  /** Sweeps the next batch of keys, and returns how long to pause before the following one. */
  private Duration sweepNextKeys(ServerAddress master) {
    long startNanos = System.nanoTime();
    Reply scan =
        session.callOn(
            master,
            Command.of(
                "SCAN",
                cursor,
                "MATCH",
                RoomKeys.room("*"),
                "COUNT",
                KEYS_PER_STEP,
                "TYPE",
                "stream"));
    cursor = scan.at(0).text();
    List<String> rooms =
        scan.at(1).texts().stream().flatMap(key -> RoomKeys.roomOf(key).stream()).toList();
    List<Command> sweeps = withSomethingToRemove(rooms).stream().map(cleanup::sweep).toList();
    long swept = 0;
    for (Reply reply : session.exchange(sweeps)) {
      RedisFailure failure = reply.failure();
      if (failure == null) {
        swept += reply.number();
      } else if (!failure.is("ERR no such key")) { // Another node has just removed it.
        countFailure(failure);
      }
    }
    metrics.sweptRooms.add(swept);
    Duration took = Duration.ofNanos(System.nanoTime() - startNanos);
    if (swept > 0 && swept * ROOMS_PER_REMOVAL >= rooms.size()) {
      return took;
    }
    Duration share = Collections.min(List.of(MAX_PAUSE, took.multipliedBy(IDLE_SLOWDOWN)));
    return Collections.max(List.of(share, PAUSE_PER_ROOM.multipliedBy(rooms.size())));
  }

  /** Leaves out the rooms that are open here and have no group, at less cost than the script's. */
  private List<String> withSomethingToRemove(List<String> rooms) {
    List<String> open = rooms.stream().filter(isOpen).toList();
    List<Reply> groups =
        session.exchange(
            open.stream()
                .map(RoomKeys::room)
                .map(key -> Command.on(key, "XINFO", "GROUPS", key))
                .toList());
    Set<String> remaining = new LinkedHashSet<>(rooms);
    for (int i = 0; i < open.size(); i++) {
      if (groups.get(i).succeeded() && groups.get(i).list().isEmpty()) {
        remaining.remove(open.get(i));
      }
    }
    return List.copyOf(remaining);
  }

  /** Counts a failure, and returns whether Redis rejected the command rather than not answering. */
  private boolean countFailure(RedisFailure failure) {
    metrics.sweepErrors.increment();
    boolean refused = failure.kind() == RedisFailure.Kind.REJECTED;
    if (refused && !warned) {
      warned = true;
      LOG.warn("Cannot remove unused streams and groups from Redis: {}", failure.reason());
    }
    return refused;
  }
}
