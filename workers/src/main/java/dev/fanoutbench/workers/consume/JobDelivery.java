package dev.fanoutbench.workers.consume;

/**
 * One delivery of a job, as the desk sees it. The desk reports what the job is doing, so that time
 * lost to an outage does not count against the job. Thread-safe.
 */
public interface JobDelivery {
  /** A delivery that Redis keeps no count of: a Pub/Sub message, or an acknowledged entry. */
  static JobDelivery untracked(int number) {
    return new JobDelivery() {
      @Override
      public int number() {
        return number;
      }

      @Override
      public boolean isAtMostOnce() {
        return true;
      }

      @Override
      public void waiting() {}

      @Override
      public void working() {}

      @Override
      public boolean suspend() {
        return true;
      }
    };
  }

  /** From 1. */
  int number();

  /** Whether the job must not be tried again once its effect may have begun. */
  default boolean isAtMostOnce() {
    return false;
  }

  /** The job has not begun: it waits for its turn at the handler, or for a database connection. */
  void waiting();

  /** The job begins, so a crash from now on may be its fault. */
  void working();

  /** The job has met an outage. Returns false if another worker has taken it over. */
  boolean suspend();
}
