package dev.fanoutbench.workers.consume;

import dev.fanoutbench.workers.stream.StreamEntry;
import java.util.List;

/**
 * The new jobs that one read has made pending.
 *
 * @param omittedIds the IDs of the jobs after {@code entries}, which did not fit the reply and have
 *     not been delivered
 * @param more whether the stream may hold further jobs
 */
record ReadBatch(List<StreamEntry> entries, List<String> omittedIds, boolean more) {
  String lastId() {
    return omittedIds.isEmpty()
        ? entries.get(entries.size() - 1).id()
        : omittedIds.get(omittedIds.size() - 1);
  }
}
