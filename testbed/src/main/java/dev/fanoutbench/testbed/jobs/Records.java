package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.strategy.EntryId;
import dev.fanoutbench.reports.result.Cause;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.JobEvidence;
import dev.fanoutbench.testbed.ledger.JobEvidence.JobId;
import dev.fanoutbench.testbed.ledger.JobEvidence.Trace;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.load.Course;
import dev.fanoutbench.testbed.watch.RedisView;
import dev.fanoutbench.workers.database.EffectLog;
import dev.fanoutbench.workers.database.OrderBook;
import dev.fanoutbench.workers.database.SqliteFile;
import dev.fanoutbench.workers.stream.Entry;
import dev.fanoutbench.workers.stream.Range;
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

/** Reads what the databases and Redis hold of a run's jobs. One thread uses it. */
public final class Records implements AutoCloseable {
  private static final Duration LOOK_INTERVAL = Duration.ofMillis(100);
  private static final Duration DRAIN_TIMEOUT = Duration.ofMinutes(2);
  private static final int PENDING_PAGE = 1000;

  /** If it stays the same, nothing is happening. */
  private record Progress(long rows, long inOutbox, List<Optional<StreamState>> streams) {
    boolean isFinished() {
      return inOutbox == 0
          && !streams.isEmpty()
          && streams.stream().allMatch(stream -> stream.filter(Progress::isWorkedOff).isPresent());
    }

    private static boolean isWorkedOff(StreamState stream) {
      return stream
          .group(JobPlan.GROUP)
          .filter(group -> group.pending() == 0 && !stream.hasNewerThan(group.position()))
          .isPresent();
    }
  }

  private final JobPlan plan;
  private final RedisView redis;
  private final Path effectsFile;
  private final Path ordersFile;
  private final SqliteFile effectsDatabase;
  private final SqliteFile ordersDatabase;
  private final EffectLog effects;
  private final OrderBook orders;

  /** Makes the databases, before processes could race to. */
  public Records(JobPlan plan, RedisView redis, Path folder) throws SQLException {
    this.plan = plan;
    this.redis = redis;
    effectsFile = folder.resolve("effects.db");
    ordersFile = folder.resolve("orders.db");
    effectsDatabase = new SqliteFile(effectsFile);
    ordersDatabase = new SqliteFile(ordersFile);
    effects = EffectLog.open(effectsDatabase);
    orders = OrderBook.open(ordersDatabase);
  }

  public Path effectsFile() {
    return effectsFile;
  }

  public Path ordersFile() {
    return ordersFile;
  }

  /**
   * Waits until no job is left, or none has moved for {@code patience}. False if they still move at
   * the deadline.
   */
  public boolean awaitRest(Duration patience) throws SQLException, InterruptedException {
    long startNanos = System.nanoTime();
    long movedNanos = startNanos;
    for (Progress last = progress();
        !last.isFinished() && System.nanoTime() - movedNanos < patience.toNanos(); ) {
      if (movedNanos - startNanos > DRAIN_TIMEOUT.toNanos()) {
        return false;
      }
      Thread.sleep(LOOK_INTERVAL.toMillis());
      Progress now = progress();
      movedNanos = now.equals(last) ? movedNanos : System.nanoTime();
      last = now;
    }
    return true;
  }

  /** Once the workers and the producer have ended. */
  public JobEvidence evidence(
      Course course, PublishLog publishes, List<Incident> incidents, Duration warmup)
      throws SQLException {
    List<JobEvidence.Effect> done = new ArrayList<>();
    effects.readEffects(
        (key, nanos) ->
            done.add(new JobEvidence.Effect(JobKeys.id(key), course.clock().at(nanos))));
    Set<JobId> committed = new HashSet<>();
    orders.readOrders(key -> committed.add(JobKeys.id(key)));
    return new JobEvidence(
        course.schedule(),
        publishes,
        done,
        committed,
        traces(),
        vanishing(incidents),
        incidents,
        warmup.toNanos());
  }

  /** How often the handler was given each poison job, by its own count. */
  public IntSummaryStatistics poisonAttempts() throws SQLException {
    Map<String, Integer> attempts = new HashMap<>();
    effects.readPoisonings(key -> attempts.merge(key, 1, Integer::sum));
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
    // The outbox is read first, so that a job on its way is seen in one place or the other.
    return new Progress(effects.progress(), inOutbox.get(), states());
  }

  private List<Optional<StreamState>> states() {
    return plan.streams().stream()
        .map(key -> redis.read(key, session -> StreamState.read(session, key)))
        .toList();
  }

  private Map<JobId, Trace> traces() throws SQLException {
    Map<JobId, Trace> traces = new HashMap<>();
    BiConsumer<String, Trace> note =
        (key, trace) ->
            traces.merge(
                JobKeys.id(key), trace, (one, other) -> Collections.max(List.of(one, other)));
    orders.readOutbox(key -> note.accept(key, Trace.WAITING));
    for (String stream : plan.streams()) {
      var unused =
          redis.read(
              stream,
              session -> {
                readStream(session, stream, note);
                Range.of(session, StreamKeys.deadLetters(stream), "-", "+")
                    .forEach(letter -> note.accept(keyOf(letter), Trace.DEAD_LETTER));
                return traces;
              });
    }
    return traces;
  }

  private static void readStream(Session session, String stream, BiConsumer<String, Trace> note) {
    Optional<StreamState.GroupState> group =
        StreamState.read(session, stream).flatMap(state -> state.group(JobPlan.GROUP));
    String position = group.map(StreamState.GroupState::position).orElse(EntryId.ZERO);
    Set<String> pending = group.isPresent() ? pending(session, stream) : Set.of();
    Range.of(session, stream, "-", "+")
        .forEach(
            entry ->
                note.accept(
                    keyOf(entry),
                    pending.contains(entry.id()) || EntryId.isAfter(entry.id(), position)
                        ? Trace.WAITING
                        : Trace.ACKNOWLEDGED));
  }

  private static Set<String> pending(Session session, String stream) {
    Set<String> ids = new HashSet<>();
    for (String from = "-"; ; ) {
      List<Reply> page =
          session
              .call(Command.on(stream, "XPENDING", stream, JobPlan.GROUP, from, "+", PENDING_PAGE))
              .list();
      page.forEach(row -> ids.add(row.at(0).text()));
      if (page.size() < PENDING_PAGE) {
        return ids;
      }
      from = "(" + page.get(PENDING_PAGE - 1).at(0).text();
    }
  }

  private Set<Cause> vanishing(List<Incident> incidents) {
    boolean trimmed =
        states().stream().flatMap(Optional::stream).anyMatch(stream -> stream.removed() > 0);
    Set<Cause> suspects = EnumSet.noneOf(Cause.class);
    if (plan.design() == Design.PUBSUB) {
      suspects.add(Cause.UNKEPT);
    } else if (incidents.stream().anyMatch(incident -> incident.dataRisk().isPresent())) {
      suspects.add(Cause.REDIS);
    }
    if (trimmed) {
      suspects.add(Cause.TRIMMED);
    }
    if (!suspects.isEmpty() && plan.design().skipsJobs()) {
      suspects.add(Cause.ACKNOWLEDGED);
    }
    if (plan.sending() == Sending.DUAL_WRITE) {
      suspects.add(Cause.UNSENT);
    }
    return suspects;
  }

  private static String keyOf(Entry entry) {
    return entry.text(Entry.KEY).orElseThrow();
  }
}
