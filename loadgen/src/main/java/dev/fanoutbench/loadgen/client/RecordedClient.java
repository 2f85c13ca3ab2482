package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.reports.result.CompressionUse;

/** A client of a {@link ClientPool}, as the phases of a run see it. Belongs to its thread. */
public interface RecordedClient {
  ClientRecorder recorder();

  FrameTrace trace();

  /** Returns why the client is not in all its rooms. */
  JoinProgress.Problem problem();

  FrameTrace.LastFrames lastFrames();

  /** Whether the client needs a cursor to resume, and has found no usable one. */
  boolean lacksCursor();

  CompressionUse compression();

  default int number() {
    return recorder().client();
  }

  default boolean isInAllRooms() {
    return recorder().isInAllRooms();
  }

  /** Whether the last probe in each room, on the current connection, was of this kind. */
  default boolean hasSeen(int probe) {
    return isInAllRooms() && recorder().roomsWithout(probe).findAny().isEmpty();
  }
}
