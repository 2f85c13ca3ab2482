package dev.fanoutbench.workers.api;

import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A job to send.
 *
 * @param key the same whenever this job is sent, and no other job's: repeats are known by it
 * @param entity what the job is about, such as an order; it picks the partition
 */
public record NewJob(String key, String entity, String data) {
  private static final Pattern LABEL = Pattern.compile("\\P{Cc}{1,200}");

  public NewJob {
    if (!LABEL.matcher(key).matches() || !LABEL.matcher(entity).matches()) {
      throw new IllegalArgumentException(
          "a job's key and entity must be one line of 1 to 200 characters");
    }
  }

  /** With a random key. */
  public static NewJob of(String entity, String data) {
    return new NewJob(UUID.randomUUID().toString(), entity, data);
  }
}
