package dev.fanoutbench.checker.jobs;

import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.result.LossCause;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Everything that the checker knows of a run of jobs. An entity is a room of the schedule, with one
 * publisher.
 *
 * @param effects in the order in which they were committed
 * @param committed the jobs whose change is in the producer's database
 * @param traces where each job is found at the end, if anywhere
 * @param vanishing what may have taken a job of which there is no trace
 */
public record JobHistory(
    Schedule schedule,
    PublishLog publishes,
    List<Effect> effects,
    Set<JobId> committed,
    Map<JobId, Trace> traces,
    Set<LossCause> vanishing,
    List<FaultEvent> faults,
    long warmupNanos) {
  /** A job: its entity, and its number among the entity's, both from 0. */
  public record JobId(int entity, int sequence) {}

  /** A row in the workers' database. */
  public record Effect(JobId job, long atNanos) {}

  /** Of several traces of one job, the last in this order counts. */
  public enum Trace {
    /** In the stream, and the group is through with it. */
    ACKNOWLEDGED,
    DEAD_LETTER,
    /** Unread, pending, or still in the outbox. */
    WAITING
  }
}
