package dev.fanoutbench.workers.api;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import java.util.regex.Pattern;

/**
 * A job to send.
 *
 * @param key identifies the job, so that duplicates can be detected. It must be unique to the job,
 *     and the same each time the job is sent.
 * @param entity what the job is about, such as an order; it selects the partition
 */
public record NewJob(String key, String entity, String data) {
  static final String LABEL_RULE = "a job's key and entity must be one line of 1 to 200 characters";

  /** Excludes lone surrogates, which are sent as question marks and could make two keys equal. */
  private static final Pattern LABEL = Pattern.compile("[^\\p{Cc}\\p{Cs}]{1,200}");

  public NewJob {
    if (!isLabel(key) || !isLabel(entity)) {
      throw new IllegalArgumentException(LABEL_RULE);
    }
    requireNonNull(data, "a job's data");
  }

  static boolean isLabel(String text) {
    return LABEL.matcher(text).matches();
  }

  /** Returns a job with a random key. */
  public static NewJob of(String entity, String data) {
    return new NewJob(UUID.randomUUID().toString(), entity, data);
  }
}
