package dev.fanoutbench.workers.api;

/** Processes jobs. A worker calls its handler for one job at a time. */
@FunctionalInterface
public interface Handler {
  /**
   * Processes a job, and returns once its effect is committed. If this method throws, the job is
   * delivered again. A crash can also cause a redelivery, so an effect that must happen once needs
   * {@link Effects#once}. A database outage or an {@link OutageException} uses up none of the job's
   * deliveries.
   */
  void handle(Job job) throws Exception;
}
