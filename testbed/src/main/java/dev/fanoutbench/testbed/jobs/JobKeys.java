package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.checker.jobs.JobHistory.JobId;

/** A job's identity, as the key that it carries everywhere: its entity, a dot and its number. */
final class JobKeys {
  private JobKeys() {}

  static String of(int entity, int sequence) {
    return entity + "." + sequence;
  }

  static JobId id(String key) {
    int dot = key.indexOf('.');
    return new JobId(
        Integer.parseInt(key, 0, dot, 10), Integer.parseInt(key, dot + 1, key.length(), 10));
  }
}
