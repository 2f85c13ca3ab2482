package dev.fanoutbench.checker.result;

import org.jspecify.annotations.Nullable;

/**
 * A fault's actual times, and the recovery from it.
 *
 * @param endMs when the fault ended, such as when the node was back or the link healed
 * @param recoveryMs the time from the fault's start until every delayed client was again getting
 *     messages on time; null if some client never was
 * @param longestSilenceMs the longest time in which such a client got nothing while a message was
 *     due
 */
public record FaultRecord(
    String fault,
    double atMs,
    double endMs,
    @Nullable Double recoveryMs,
    double longestSilenceMs) {}
