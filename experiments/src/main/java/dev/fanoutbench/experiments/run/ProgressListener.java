package dev.fanoutbench.experiments.run;

import dev.fanoutbench.chaos.run.RunProgress;

/** Hears how far an experiment has come. */
public interface ProgressListener {

  /** A run begins, after {@code done} of {@code total}. */
  void begins(String description, int done, int total);

  /** Offers the state of the run that has just begun, to be read for as long as it lasts. */
  default void follow(RunProgress run) {}
}
