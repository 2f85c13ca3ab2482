package dev.fanoutbench.checker.result;

import com.fasterxml.jackson.annotation.JsonUnwrapped;

/** One client's counts. */
public record ClientTally(int client, String room, @JsonUnwrapped Tally tally) {}
