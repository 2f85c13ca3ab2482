package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.history.ClientLog;
import dev.fanoutbench.reports.result.CompressionUse;

/** A client of a {@link ClientPool}, as the phases of a run see it. Belongs to its thread. */
public interface RecordedClient {
  ClientRecorder recorder();

  FrameTrace trace();

  boolean isSubscribed();

  /** Returns why the client is not subscribed. */
  JoinProgress.Problem problem();

  /** Returns the last frames of set-up, one per line, for an error message. */
  String lastFrames();

  /** Whether the client needs a cursor to resume, and has found no usable one. */
  boolean lacksCursor();

  CompressionUse compression();

  default ClientLog log() {
    return recorder().log();
  }

  /** Whether the last probe on the current connection was of this kind. */
  default boolean hasSeen(int probe) {
    return isSubscribed() && recorder().lastProbe() == probe;
  }
}
