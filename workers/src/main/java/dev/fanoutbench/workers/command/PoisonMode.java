package dev.fanoutbench.workers.command;

/** How a poison job makes the worker command fail, for testing. */
public enum PoisonMode {
  THROW,
  CRASH;

  /** The prefix of a poison job's data. */
  public static final String DATA_PREFIX = "poison";

  public static final int EXIT_CODE = 99;

  void trigger() {
    if (this == CRASH) {
      Runtime.getRuntime().halt(EXIT_CODE);
    }
    throw new IllegalStateException("this job is poison");
  }
}
