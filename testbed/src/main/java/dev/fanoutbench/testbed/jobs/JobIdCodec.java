package dev.fanoutbench.testbed.jobs;

import dev.fanoutbench.checker.jobs.JobHistory.JobId;

/** Converts between a job's ID and its key: the entity, a dot and the sequence number. */
final class JobIdCodec {
  private JobIdCodec() {}

  static String of(int entity, int sequence) {
    return entity + "." + sequence;
  }

  static JobId id(String key) {
    int dot = key.indexOf('.');
    return new JobId(
        Integer.parseInt(key, 0, dot, 10), Integer.parseInt(key, dot + 1, key.length(), 10));
  }
}
