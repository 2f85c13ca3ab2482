package dev.fanoutbench.checker.history;

import java.util.Map;

/**
 * What the streams held at some time.
 *
 * @param atNanos when the reading began
 * @param streams by room, for the rooms that are known to have a stream and could be read
 */
public record RetentionSnapshot(long atNanos, Map<Integer, StreamContent> streams) {}
