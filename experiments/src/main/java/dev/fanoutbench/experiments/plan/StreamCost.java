package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.experiments.run.ExperimentContext;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.DeploymentSpec;
import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.redis.RedisTopology;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import dev.fanoutbench.workers.tools.MemoryEstimate;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.function.DoubleFunction;

/**
 * What a stream takes in Redis, as {@code size} measures it.
 *
 * @param emptyBytes a stream with one entry
 */
record StreamCost(double emptyBytes, double bytesPerEntry) {
  private static final double SAMPLE_ENTRIES = 20_000;

  /** The most entries in one of a stream's blocks, which are trimmed only as a whole. */
  private static final int MAX_BLOCK_ENTRIES = 100;

  private static final int BLOCK_BYTES = 4096;

  static StreamCost measure(ExperimentContext context, Load load)
      throws IOException, InterruptedException {
    DeploymentSpec spec = new DeploymentSpec(RedisTopology.STANDALONE, Map.of());
    ProcessWorkspace workspace = context.workspace();
    try (RedisDeployment redis =
            context.redis().start(spec, workspace, workspace.newFolder("size"));
        RedisObserver observer = new RedisObserver(redis.url())) {
      // IDs are stored as differences, whose size depends on the room's rate.
      double rate = Math.max(1, load.rate / load.rooms);
      DoubleFunction<MemoryEstimate> estimate =
          entries ->
              observer.read(
                  "",
                  session ->
                      MemoryEstimate.measure(
                          session,
                          rate,
                          Duration.ofNanos((long) (1e9 * entries / rate)),
                          load.payload));
      return new StreamCost(
          (double) estimate.apply(1).bytes(), estimate.apply(SAMPLE_ENTRIES).bytesPerEntry());
    }
  }

  double entriesPerBlock() {
    return Math.max(1, Math.min(MAX_BLOCK_ENTRIES, Math.round(BLOCK_BYTES / bytesPerEntry)));
  }
}
