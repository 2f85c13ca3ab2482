package dev.fanoutbench.loadgen.shard;

import java.io.IOException;

/** A shard was missing, late or dead, so the run has no counts. The message names the shard. */
public final class ShardLostException extends IOException {
  ShardLostException(String cause) {
    super(cause);
  }
}
