package dev.fanoutbench.workers.consume;

/**
 * One delivery of a job. The executor reports the job's progress to it, so that time lost to an
 * outage does not count against the job. Thread-safe.
 */
public interface JobDelivery {
  /** Returns a delivery that Redis does not count: a Pub/Sub message or an acknowledged entry. */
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

  /** Returns the number of this delivery, from 1. */
  int number();

  /** Whether the job must not be retried once its effect may have begun. */
  default boolean isAtMostOnce() {
    return false;
  }

  /** Reports that the job has not begun, and waits for the handler or a database connection. */
  void waiting();

  /** Reports that the job begins, so a crash from now on may be its fault. */
  void working();

  /** Reports that the job has met an outage. Returns false if another worker has claimed it. */
  boolean suspend();
}
