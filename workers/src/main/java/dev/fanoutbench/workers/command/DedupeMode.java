package dev.fanoutbench.workers.command;

/** How the worker command knows a job that it has done. */
public enum DedupeMode {
  NONE,
  SET_NX,
  UNIQUE_KEY
}
