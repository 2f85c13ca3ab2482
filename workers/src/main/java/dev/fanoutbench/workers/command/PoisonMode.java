package dev.fanoutbench.workers.command;

/** What a job that is marked as poison does to the worker command, to rehearse it. */
public enum PoisonMode {
  THROW,
  CRASH;

  /** How the data of such a job starts. */
  public static final String MARK = "poison";

  public static final int EXIT_CODE = 99;

  void strike() {
    if (this == CRASH) {
      Runtime.getRuntime().halt(EXIT_CODE);
    }
    throw new IllegalStateException("this job is poison");
  }
}
