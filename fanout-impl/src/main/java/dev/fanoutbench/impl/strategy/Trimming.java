package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** How a publisher trims the streams that it adds to. Thread-safe. */
public interface Trimming {
  /** Returns the trimming arguments for an XADD that is sent now. */
  List<?> arguments();

  /**
   * Called after an XADD to a room has been queued on this pipeline. Returns its result, which
   * completes once any trim that goes with it has been answered too.
   */
  default <T> CompletableFuture<T> afterAdd(
      String room, CommandPipeline pipeline, CompletableFuture<T> added) {
    return added;
  }

  static Trimming byLength(long entries) {
    List<byte[]> arguments = Command.encode("MAXLEN", "~", entries);
    return () -> arguments;
  }

  static Trimming byAge(Duration age) {
    return new AgeTrimming(age);
  }
}
