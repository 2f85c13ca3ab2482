package dev.fanoutbench.testbed.jobs;

import java.util.List;

/** The ways to build a worker that scenarios compare. */
public enum WorkerDesign {
  PUBSUB,
  ACK_BEFORE,
  ACK_AFTER,
  SET_NX,
  UNIQUE_KEY,
  NO_ACK;

  List<String> flags() {
    return switch (this) {
      case PUBSUB, ACK_AFTER -> List.of();
      case ACK_BEFORE -> List.of("--ack=before");
      case SET_NX -> List.of("--dedupe=set-nx");
      case UNIQUE_KEY -> List.of("--dedupe=unique-key");
      case NO_ACK -> List.of("--ack=never");
    };
  }

  /** Whether a job can be acknowledged though it has had no effect. */
  boolean skipsJobs() {
    return this == ACK_BEFORE || this == SET_NX;
  }
}
