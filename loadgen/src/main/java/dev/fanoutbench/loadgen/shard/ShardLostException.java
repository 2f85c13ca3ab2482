package dev.fanoutbench.loadgen.shard;

import java.io.IOException;

/** A shard was missing, late or dead, and so the run has no counts. The message names it. */
public final class ShardLostException extends IOException {
  ShardLostException(String cause) {
    super(cause);
  }
}
