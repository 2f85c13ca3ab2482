package dev.fanoutbench.checker.result;

import org.jspecify.annotations.Nullable;

/**
 * A fault, as it actually happened.
 *
 * @param endMs when it was over: the node was back, the link healed
 * @param recoveryMs from its start until every client that it held up was again getting messages on
 *     time; none if one never was
 * @param longestSilenceMs the longest that a client then got nothing while a message was due
 */
public record FaultRecord(
    String fault,
    double atMs,
    double endMs,
    @Nullable Double recoveryMs,
    double longestSilenceMs) {}
