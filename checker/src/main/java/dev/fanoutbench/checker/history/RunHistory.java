package dev.fanoutbench.checker.history;

import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import java.util.List;
import java.util.Map;

/**
 * The checker's input for one run of fan-out. All times are on the run's clock.
 *
 * @param rooms the rooms' names
 * @param clients the histories of the subscriptions, client by client, which are iterated several
 *     times and need not fit in memory
 * @param streams the final content by room, for the rooms that are known to have a stream
 * @param trims how far the streams were trimmed, over time
 */
public record RunHistory(
    Schedule schedule,
    Subscriptions subscriptions,
    ShardAssignment assignment,
    List<String> rooms,
    PublishLog publishes,
    Iterable<ClientHistory> clients,
    List<FaultEvent> faults,
    Map<Integer, StreamContent> streams,
    TrimLog trims,
    long warmupNanos) {}
