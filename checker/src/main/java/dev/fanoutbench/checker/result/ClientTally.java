package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** The counts of one client, or of one of its subscriptions. */
public record ClientTally(int client, String room, @JsonUnwrapped Tally tally) {}
