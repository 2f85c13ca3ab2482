package dev.fanoutbench.workers.api;

/**
 * Thrown by a handler to say that something it depends on is unavailable, and that the job is not
 * at fault. The worker then tries the same job again until it gets through, takes no other, and
 * counts no delivery. It may be the cause of the exception that the handler throws.
 *
 * <p>Do not throw it for a failure that only this job meets, as the worker would wait for ever. A
 * JDBC exception that tells of an outage need not be wrapped in it.
 */
public final class OutageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public OutageException(String message) {
    super(message);
  }

  public OutageException(String message, Throwable cause) {
    super(message, cause);
  }
}
