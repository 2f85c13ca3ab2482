package dev.fanoutbench.workers.process;

/** How the worker command knows a job that it has done. */
public enum Dedupe {
  NONE,
  SET_NX,
  UNIQUE_KEY
}
