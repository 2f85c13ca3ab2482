package dev.fanoutbench.workers.api;

/** What a worker does with a job. A worker calls it for one job at a time. */
@FunctionalInterface
public interface Handler {
  /**
   * Returns once the effect is committed. If it throws, the job is delivered again. It may also
   * come again after a crash, so an effect that must happen once needs {@link Effects#once}. An
   * outage of a database, or an {@link OutageException}, uses up none of its deliveries.
   */
  void handle(Job job) throws Exception;
}
