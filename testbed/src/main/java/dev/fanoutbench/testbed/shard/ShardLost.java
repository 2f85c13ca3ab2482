package dev.fanoutbench.testbed.shard;

import java.io.IOException;

/** A shard was missing, late or dead, and so the run has no counts. The message names it. */
public final class ShardLost extends IOException {
  ShardLost(String cause) {
    super(cause);
  }
}
