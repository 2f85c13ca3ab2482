package dev.fanoutbench.workers.command;

/** How the worker command detects a job that it has already done. */
public enum DedupeMode {
  NONE,
  SET_NX,
  UNIQUE_KEY
}
