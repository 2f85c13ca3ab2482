package dev.fanoutbench.testbed.ledger;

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
public record Evidence(
    Schedule schedule,
    Deal deal,
    List<String> rooms,
    PublishLog publishes,
    Iterable<Testimony> clients,
    List<Incident> incidents,
    Map<Integer, StreamContent> streams,
    TrimLog trims,
    long warmupNanos) {
  /** Of a run whose streams were read only at its end and at its faults. */
  public Evidence(
      Schedule schedule,
      Deal deal,
      List<String> rooms,
      PublishLog publishes,
      Iterable<Testimony> clients,
      List<Incident> incidents,
      Map<Integer, StreamContent> streams,
      long warmupNanos) {
    this(schedule, deal, rooms, publishes, clients, incidents, streams, new TrimLog(), warmupNanos);
  }
}
