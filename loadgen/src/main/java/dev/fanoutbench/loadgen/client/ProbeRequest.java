package dev.fanoutbench.loadgen.client;

import java.util.List;

/** Rooms in which some client still waits for a probe of one kind. */
public record ProbeRequest(int kind, List<Integer> rooms) {}
