package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.jobs.JobHistory;
import dev.fanoutbench.checker.jobs.JobHistory.JobId;
import dev.fanoutbench.checker.jobs.JobHistory.Trace;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.EntryId;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.workers.sqlite.EffectLog;
import dev.fanoutbench.workers.sqlite.ProducerDatabase;
import dev.fanoutbench.workers.sqlite.SqliteFile;
import dev.fanoutbench.workers.stream.RangeReader;
import dev.fanoutbench.workers.stream.StreamEntry;
import dev.fanoutbench.workers.stream.StreamKeys;
import dev.fanoutbench.workers.stream.StreamState;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;

/** Reads the state of a run's jobs from the databases and Redis. Used by one thread. */
public final class JobRecordReader implements AutoCloseable {
  private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
  private static final Duration DRAIN_TIMEOUT = Duration.ofMinutes(2);
  private static final int PENDING_PAGE = 1000;

  /** A snapshot of the jobs' progress. Two equal snapshots mean that nothing is moving. */
  private record Progress(long rows, long inOutbox, List<Optional<StreamState>> streams) {
    boolean isFinished() {
      return inOutbox == 0
          && !streams.isEmpty()
          && streams.stream().allMatch(stream -> stream.filter(Progress::isDrained).isPresent());
    }

    private static boolean isDrained(StreamState stream) {
      return stream
          .group(JobSettings.GROUP)
          .filter(group -> group.pending() == 0 && !stream.hasNewerThan(group.position()))
          .isPresent();
    }
  }

  private final JobSettings settings;
  private final RedisObserver redis;
  private final Path effectsFile;
  private final Path ordersFile;
  private final SqliteFile effectsDatabase;
  private final SqliteFile ordersDatabase;
  private final EffectLog effects;
  private final ProducerDatabase orders;

  /** Creates the databases, so that the workers and the producer do not race to create them. */
  public JobRecordReader(JobSettings settings, RedisObserver redis, Path folder)
      throws SQLException {
    this.settings = settings;
    this.redis = redis;
    effectsFile = folder.resolve("effects.db");
    ordersFile = folder.resolve("orders.db");
    effectsDatabase = new SqliteFile(effectsFile);
    ordersDatabase = new SqliteFile(ordersFile);
    effects = EffectLog.open(effectsDatabase);
    orders = ProducerDatabase.open(ordersDatabase);
  }

  public Path effectsFile() {
    return effectsFile;
  }

  public Path ordersFile() {
    return ordersFile;
  }

  /**
   * Waits until no job is left, or none has moved for {@code idleTimeout}. Returns false if jobs
   * are still moving at the deadline.
   */
  public boolean awaitIdle(Duration idleTimeout) throws SQLException, InterruptedException {
    long startNanos = System.nanoTime();
    long movedNanos = startNanos;
    for (Progress last = progress();
        !last.isFinished() && System.nanoTime() - movedNanos < idleTimeout.toNanos(); ) {
      if (movedNanos - startNanos > DRAIN_TIMEOUT.toNanos()) {
        return false;
      }
      Thread.sleep(POLL_INTERVAL.toMillis());
      Progress now = progress();
      movedNanos = now.equals(last) ? movedNanos : System.nanoTime();
      last = now;
    }
    return true;
  }

  /** Reads the history of all jobs. Call it after the workers and the producer have exited. */
  public JobHistory history(
      RunContext run, PublishLog publishes, List<FaultEvent> faults, Duration warmup)
      throws SQLException {
    List<JobHistory.Effect> done = new ArrayList<>();
    effects.readEffects(
        (key, nanos) -> done.add(new JobHistory.Effect(JobIdCodec.id(key), run.clock().at(nanos))));
    Set<JobId> committed = new HashSet<>();
    orders.readOrders(key -> committed.add(JobIdCodec.id(key)));
    return new JobHistory(
        run.schedule(),
        publishes,
        done,
        committed,
        traces(),
        possibleLossCauses(faults),
        faults,
        warmup.toNanos());
  }

  /** Returns statistics of the attempts per poison job, as the handler itself counted them. */
  public IntSummaryStatistics poisonAttempts() throws SQLException {
    Map<String, Integer> attempts = new HashMap<>();
    effects.readPoisonAttempts(key -> attempts.merge(key, 1, Integer::sum));
    return attempts.values().stream().mapToInt(count -> count).summaryStatistics();
  }

  @Override
  public void close() {
    try (effectsDatabase) {
      ordersDatabase.close();
    } catch (SQLException e) {
      throw new IllegalStateException("cannot close the run's databases", e);
    }
  }

  private Progress progress() throws SQLException {
    AtomicLong inOutbox = new AtomicLong();
    orders.readOutbox(key -> inOutbox.incrementAndGet());
    // The outbox is read first, so that a job in transit is seen there or in its stream.
    return new Progress(effects.progress(), inOutbox.get(), states());
  }

  private List<Optional<StreamState>> states() {
    return settings.streams().stream()
        .map(key -> redis.read(key, session -> StreamState.read(session, key)))
        .toList();
  }

  private Map<JobId, Trace> traces() throws SQLException {
    Map<JobId, Trace> traces = new HashMap<>();
    BiConsumer<String, Trace> addTrace =
        (key, trace) ->
            traces.merge(
                JobIdCodec.id(key), trace, (one, other) -> Collections.max(List.of(one, other)));
    orders.readOutbox(key -> addTrace.accept(key, Trace.WAITING));
    for (String stream : settings.streams()) {
      var unused =
          redis.read(
              stream,
              session -> {
                readStream(session, stream, addTrace);
                RangeReader.of(session, StreamKeys.deadLetters(stream), "-", "+")
                    .forEach(deadLetter -> addTrace.accept(keyOf(deadLetter), Trace.DEAD_LETTER));
                return traces;
              });
    }
    return traces;
  }

  private static void readStream(
      RoutingSession session, String stream, BiConsumer<String, Trace> addTrace) {
    Optional<StreamState.GroupState> group =
        StreamState.read(session, stream).flatMap(state -> state.group(JobSettings.GROUP));
    String position = group.map(StreamState.GroupState::position).orElse(EntryId.ZERO);
    Set<String> pending = group.isPresent() ? pending(session, stream) : Set.of();
    RangeReader.of(session, stream, "-", "+")
        .forEach(
            entry ->
                addTrace.accept(
                    keyOf(entry),
                    pending.contains(entry.id()) || EntryId.isAfter(entry.id(), position)
                        ? Trace.WAITING
                        : Trace.ACKNOWLEDGED));
  }

  private static Set<String> pending(RoutingSession session, String stream) {
    Set<String> ids = new HashSet<>();
    for (String from = "-"; ; ) {
      List<Reply> page =
          session
              .call(
                  Command.on(
                      stream, "XPENDING", stream, JobSettings.GROUP, from, "+", PENDING_PAGE))
              .list();
      page.forEach(row -> ids.add(row.at(0).text()));
      if (page.size() < PENDING_PAGE) {
        return ids;
      }
      from = "(" + page.get(PENDING_PAGE - 1).at(0).text();
    }
  }

  private Set<LossCause> possibleLossCauses(List<FaultEvent> faults) {
    boolean trimmed =
        states().stream().flatMap(Optional::stream).anyMatch(stream -> stream.removed() > 0);
    Set<LossCause> causes = EnumSet.noneOf(LossCause.class);
    if (settings.design() == WorkerDesign.PUBSUB) {
      causes.add(LossCause.UNKEPT);
    } else if (faults.stream().anyMatch(fault -> fault.dataRisk().isPresent())) {
      causes.add(LossCause.REDIS);
    }
    if (trimmed) {
      causes.add(LossCause.TRIMMED);
    }
    if (!causes.isEmpty() && settings.design().skipsJobs()) {
      causes.add(LossCause.ACKNOWLEDGED);
    }
    if (settings.mode() == ProducerMode.DUAL_WRITE) {
      causes.add(LossCause.UNSENT);
    }
    return causes;
  }

  private static String keyOf(StreamEntry entry) {
    return entry.text(StreamEntry.KEY).orElseThrow();
  }
}
