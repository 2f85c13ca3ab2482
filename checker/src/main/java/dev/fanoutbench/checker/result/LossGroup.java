package dev.fanoutbench.checker.result;

import org.jspecify.annotations.Nullable;

/**
 * What the subscriptions in rooms of similar size, or the absences of similar length, lost.
 *
 * @param upTo the largest size, or length in seconds, in the group; null for the last group
 * @param count the number of subscriptions, or of absences of a subscription
 */
public record LossGroup(@Nullable Long upTo, long count, long owed, long lost) {}
