package dev.fanoutbench.workers.api;

/**
 * Thrown by a handler to signal that something it depends on is unavailable, and that the job is
 * not at fault. The worker then retries the same job until it succeeds, takes no other job, and
 * counts no delivery. The handler may also throw another exception that has this one as a cause.
 *
 * <p>Do not throw it for a failure that affects only this job, as the worker would wait for ever. A
 * JDBC exception that indicates an outage need not be wrapped in it.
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
