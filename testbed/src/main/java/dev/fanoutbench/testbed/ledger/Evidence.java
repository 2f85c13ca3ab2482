package dev.fanoutbench.testbed.ledger;

import java.util.List;
import java.util.Map;

/**
 * Everything that the checker knows of one run.
 *
 * @param rooms the rooms' names
 * @param clients is gone through several times, and need not fit into memory
 * @param streams by room, for the rooms that are known to have a stream
 */
public record Evidence(
    Schedule schedule,
    Deal deal,
    List<String> rooms,
    PublishLog publishes,
    Iterable<Testimony> clients,
    List<Incident> incidents,
    Map<Integer, StreamContent> streams,
    long warmupNanos) {}
