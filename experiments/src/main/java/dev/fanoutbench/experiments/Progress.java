package dev.fanoutbench.experiments;

/** Hears how far an experiment has come. */
public interface Progress {

  /** A run begins, after {@code done} of {@code total}. */
  void begins(String description, int done, int total);
}
