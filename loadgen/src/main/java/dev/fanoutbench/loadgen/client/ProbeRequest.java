package dev.fanoutbench.loadgen.client;

import java.util.List;

/** A request for one kind of probe, in the rooms where a client still waits for it. */
public record ProbeRequest(int kind, List<Integer> rooms) {}
