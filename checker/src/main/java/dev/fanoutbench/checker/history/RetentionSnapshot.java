package dev.fanoutbench.checker.history;

import java.util.Map;

/**
 * The content of the streams at one time.
 *
 * @param atNanos when the reading began
 * @param streams the content by room, for the rooms that are known to have a stream and could be
 *     read
 */
public record RetentionSnapshot(long atNanos, Map<Integer, StreamContent> streams) {}
