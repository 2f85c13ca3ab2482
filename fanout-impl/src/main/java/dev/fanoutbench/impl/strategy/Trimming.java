package dev.fanoutbench.impl.strategy;

import java.util.List;
import dev.fanoutbench.redis.CommandPipeline;
import java.time.Duration;


/** How a publisher trims the streams that it adds to. Thread-safe. */
public interface Trimming {
  /** Returns the trimming arguments for an XADD that is sent now. */
  List<Object> arguments();

  /** Called after an XADD to a stream has been queued on this pipeline. */
  default void afterAdd(String key, CommandPipeline pipeline) {}

  static Trimming byLength(long entries) {
    List<Object> arguments = List.of("MAXLEN", "~", entries);
    return () -> arguments;
  }

  static Trimming byAge(Duration age) {
    return new AgeTrimming(age);
  }
}
