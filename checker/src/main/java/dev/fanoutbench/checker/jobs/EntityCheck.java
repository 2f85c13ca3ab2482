package dev.fanoutbench.checker.jobs;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.FaultIndex;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.jobs.JobHistory.JobId;
import dev.fanoutbench.checker.jobs.JobHistory.Trace;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.ClientTally;
import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LatencyPercentiles;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.checker.result.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Checks one entity's jobs. Add the effects in commit order, call {@link #close}, then query. */
final class EntityCheck {
  private record Outcome(Fate fate, @Nullable LossCause cause) {}

  private final int entity;
  private final JobHistory jobHistory;
  private final Schedule schedule;
  private final int[] effects;
  private final Map<Outcome, RoaringBitmap> outcomes = new LinkedHashMap<>();
  private final RoaringBitmap outOfOrder = new RoaringBitmap();
  private int highest = -1;
  private long duplicates;
  private long unexpected;

  EntityCheck(int entity, JobHistory jobHistory) {
    this.entity = entity;
    this.jobHistory = jobHistory;
    this.schedule = jobHistory.schedule();
    this.effects = new int[schedule.messagesIn(entity)];
  }

  /** Records an effect, and returns whether it is the first effect of a scheduled job. */
  boolean add(int sequence) {
    if (sequence >= effects.length) {
      unexpected++;
      return false;
    }
    if (effects[sequence]++ > 0) {
      duplicates++;
      return false;
    }
    if (sequence < highest) {
      outOfOrder.add(sequence);
    }
    highest = Math.max(highest, sequence);
    return true;
  }

  void close() {
    RoaringBitmap acknowledged = sequencesWith(PublishOutcome.ACKNOWLEDGED);
    for (int sequence = 0; sequence < effects.length; sequence++) {
      JobId job = new JobId(entity, sequence);
      Trace trace = jobHistory.traces().get(job);
      if (effects[sequence] > 0
          || trace != null
          || acknowledged.contains(sequence)
          || jobHistory.committed().contains(job)) {
        outcomes
            .computeIfAbsent(outcomeOf(effects[sequence], trace), key -> new RoaringBitmap())
            .add(sequence);
      }
    }
  }

  RoaringBitmap sequencesWith(PublishOutcome outcome) {
    return jobHistory.publishes().sequencesWith(outcome, entity);
  }

  RoaringBitmap owed() {
    return jobs(jobOutcome -> true);
  }

  long owedFrom(long nanos) {
    return owed().rangeCardinality(schedule.firstDueFrom(entity, nanos), Integer.MAX_VALUE);
  }

  long count(Fate fate) {
    return jobs(jobOutcome -> jobOutcome.fate == fate).getLongCardinality();
  }

  long lost(LossCause cause) {
    return jobs(jobOutcome -> jobOutcome.cause == cause).getLongCardinality();
  }

  long lostBefore(long nanos) {
    return jobs(jobOutcome -> jobOutcome.cause != null)
        .rangeCardinality(0, schedule.firstDueFrom(entity, nanos));
  }

  /** Returns the due time of the first job that is still pending, or NEVER. */
  long firstPendingNanos() {
    RoaringBitmap pending = jobs(jobOutcome -> jobOutcome.fate == Fate.PENDING);
    return pending.isEmpty() ? ClientHistory.NEVER : schedule.dueNanos(entity, pending.first());
  }

  ClientTally tally() {
    long owed = owed().getLongCardinality();
    long lost = count(Fate.LOST_SILENTLY);
    return new ClientTally(
        entity,
        name(),
        new Tally(
            owed,
            owed - lost,
            lost,
            lost,
            duplicates,
            outOfOrder.getLongCardinality(),
            unexpected,
            0,
            0,
            0,
            0));
  }

  /** {@code backlogFromNanos} holds each fault's {@link CompletionTimes#backlogFromNanos}. */
  History.Client history(FaultIndex faults, IdentityHashMap<FaultEvent, Long> backlogFromNanos) {
    List<History.Range> ranges = new ArrayList<>();
    outcomes.forEach((jobOutcome, jobs) -> addRanges(jobOutcome, jobs, ranges));
    addRanges(new Outcome(Fate.OUT_OF_ORDER, null), outOfOrder, ranges);
    ranges.replaceAll(range -> withEvidence(range, faults, backlogFromNanos));
    ranges.sort(Comparator.comparingInt(History.Range::first));
    return new History.Client(entity, name(), List.of(), List.of(), ranges, List.of(), null, null);
  }

  /** Decides a job's fate. An effect outweighs any trace: a done job can be dead-lettered too. */
  private Outcome outcomeOf(int effectCount, @Nullable Trace trace) {
    if (effectCount > 0) {
      return new Outcome(effectCount == 1 ? Fate.DONE : Fate.DUPLICATED, null);
    }
    if (trace == null) {
      Set<LossCause> suspects = jobHistory.possibleCauses();
      return new Outcome(
          Fate.LOST_SILENTLY,
          suspects.size() == 1 ? suspects.iterator().next() : LossCause.UNEXPLAINED);
    }
    return switch (trace) {
      case WAITING -> new Outcome(Fate.PENDING, null);
      case DEAD_LETTER -> new Outcome(Fate.DEAD_LETTERED, null);
      case ACKNOWLEDGED -> new Outcome(Fate.LOST_SILENTLY, LossCause.ACKNOWLEDGED);
    };
  }

  private RoaringBitmap jobs(Predicate<Outcome> test) {
    return RoaringBitmap.or(
        outcomes.entrySet().stream()
            .filter(each -> test.test(each.getKey()))
            .map(Map.Entry::getValue)
            .iterator());
  }

  private void addRanges(Outcome jobOutcome, RoaringBitmap jobs, List<History.Range> ranges) {
    for (int first = (int) jobs.nextValue(0), end; first >= 0; first = (int) jobs.nextValue(end)) {
      end = (int) jobs.nextAbsentValue(first);
      ranges.add(
          new History.Range(
              0,
              first,
              end - 1,
              LatencyPercentiles.millis(schedule.dueNanos(entity, first)),
              LatencyPercentiles.millis(schedule.dueNanos(entity, end - 1)),
              jobOutcome.fate,
              jobOutcome.cause,
              null,
              null));
    }
  }

  private History.Range withEvidence(
      History.Range range, FaultIndex faults, IdentityHashMap<FaultEvent, Long> backlogFromNanos) {
    LossCause cause = range.cause();
    if (cause == null) {
      return range;
    }
    long dueNanos = schedule.dueNanos(entity, range.first());
    Predicate<FaultEvent> fits =
        fault ->
            switch (cause) {
              case REDIS -> fault.dataRisk().isPresent();
              case UNSENT -> FaultEvent.Scope.NONE.equals(fault.scope());
              case UNEXPLAINED -> false;
              default -> !FaultEvent.Scope.NONE.equals(fault.scope());
            };
    Predicate<FaultEvent> foundItWaiting =
        fault -> backlogFromNanos.getOrDefault(fault, ClientHistory.NEVER) <= dueNanos;
    Optional<FaultEvent> fault =
        faults
            .lastActive(dueNanos, dueNanos, fits)
            .or(() -> faults.firstStarted(dueNanos, ClientHistory.NEVER, fits.and(foundItWaiting)));
    return new History.Range(
        range.publisher(),
        range.first(),
        range.last(),
        range.fromMs(),
        range.toMs(),
        range.fate(),
        cause,
        evidenceOf(cause),
        fault.map(FaultEvent::description).orElse(null));
  }

  private static String evidenceOf(LossCause cause) {
    return "The database has no effect; "
        + switch (cause) {
          case ACKNOWLEDGED -> "the stream has the entry, read by the group and no longer pending.";
          case UNSENT -> "the producer committed the change, and no stream or outbox has the job.";
          case UNKEPT -> "the job went by Pub/Sub, which keeps no copy.";
          case TRIMMED -> "the stream lacks the entry and was trimmed, and Redis had no fault.";
          case REDIS -> "the stream lacks the entry and was not trimmed, and Redis had a fault.";
          default -> "Redis has no trace of the job, and no single cause fits.";
        };
  }

  private String name() {
    return "entity-" + entity;
  }
}
