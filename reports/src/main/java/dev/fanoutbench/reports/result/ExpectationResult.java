package dev.fanoutbench.reports.result;

/** One expectation, and what was measured for it. */
public record ExpectationResult(String expectation, String measured, boolean held) {}
