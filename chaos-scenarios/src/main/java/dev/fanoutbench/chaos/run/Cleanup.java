package dev.fanoutbench.chaos.run;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.watch.RedisView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Undoes what a run did to systems that outlive it, at its end and also on Ctrl-C: nodes that it
 * stopped come back, and its keys leave somebody else's Redis.
 */
final class Cleanup implements AutoCloseable {
  private final String redisUrl;
  private final List<String> keys;
  private final Runnable release;
  private final Thread onExit = new Thread(this::clean, "fanout-cleanup");

  /** {@code release} lets go of the nodes and publishers, which would create the keys anew. */
  Cleanup(String redisUrl, List<String> keys, Runnable release) {
    this.redisUrl = redisUrl;
    this.keys = keys;
    this.release = release;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  @Override
  public void close() {
    try {
      clean();
    } finally {
      forgetHook();
    }
  }

  private void forgetHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private void clean() {
    release.run();
    if (keys.isEmpty()) {
      return;
    }
    try (RedisView view = new RedisView(redisUrl)) {
      view.remove(keys);
    } catch (IOException | RedisFailure e) {
      throw new UncheckedIOException(
          new SetupException(
              "cannot remove the run's keys, such as " + keys.get(0) + ": " + e.getMessage(), e));
    }
  }
}
