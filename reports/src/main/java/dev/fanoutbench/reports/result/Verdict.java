package dev.fanoutbench.reports.result;

/** One expectation, and what was measured for it. */
public record Verdict(String expectation, String measured, boolean held) {}
