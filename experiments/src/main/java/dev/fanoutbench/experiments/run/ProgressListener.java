package dev.fanoutbench.experiments.run;

import dev.fanoutbench.chaos.run.RunProgress;

/** Receives the progress of an experiment. */
public interface ProgressListener {

  /** Called when a run starts, with {@code done} of {@code total} runs finished. */
  void runStarted(String description, int done, int total);

  /** Called with the live progress of the run that has just started, to poll until it ends. */
  default void follow(RunProgress run) {}

  /** Called with a sentence on a change of plan, such as longer runs. */
  default void notice(String sentence) {}
}
