package dev.fanoutbench.checker.jobs;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.LossCause;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The checker's input for one run of jobs. Each entity is a room of the schedule, with one
 * publisher.
 *
 * @param effects the workers' effects, in commit order
 * @param committed the jobs whose change is in the producer's database
 * @param traces where each job was found at the end, if anywhere
 * @param possibleCauses the possible causes of loss for a job that left no trace
 */
public record JobHistory(
    Schedule schedule,
    PublishLog publishes,
    List<Effect> effects,
    Set<JobId> committed,
    Map<JobId, Trace> traces,
    Set<LossCause> possibleCauses,
    List<FaultEvent> faults,
    long warmupNanos) {
  /** Identifies a job by its entity and its sequence number within the entity, both from 0. */
  public record JobId(int entity, int sequence) {}

  /** A row in the workers' database. */
  public record Effect(JobId job, long atNanos) {}

  /** Where a job was found at the end. Of several traces of one job, the last listed here wins. */
  public enum Trace {
    /** In the stream, read by the group and no longer pending. */
    ACKNOWLEDGED,
    DEAD_LETTER,
    /** Unread, pending, or still in the outbox. */
    WAITING
  }
}
