package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import java.util.List;
import java.util.Map;

/**
 * Everything that the checker knows of one run.
 *
 * @param rooms the rooms' names
 * @param clients is gone through several times, and need not fit into memory
 * @param streams by room, for the rooms that are known to have a stream
 * @param trims how far the streams were trimmed, over time
 */
public record RunHistory(
    Schedule schedule,
    ShardAssignment assignment,
    List<String> rooms,
    PublishLog publishes,
    Iterable<ClientHistory> clients,
    List<FaultEvent> faults,
    Map<Integer, StreamContent> streams,
    TrimLog trims,
    long warmupNanos) {
  /** Of a run whose streams were read only at its end and at its faults. */
  public RunHistory(
      Schedule schedule,
      ShardAssignment assignment,
      List<String> rooms,
      PublishLog publishes,
      Iterable<ClientHistory> clients,
      List<FaultEvent> faults,
      Map<Integer, StreamContent> streams,
      long warmupNanos) {
    this(
        schedule,
        assignment,
        rooms,
        publishes,
        clients,
        faults,
        streams,
        new TrimLog(),
        warmupNanos);
  }
}
