package dev.fanoutbench.chaos.run;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/**
 * Undoes what a run did to systems that outlive it, at its end and also on Ctrl-C: nodes that it
 * stopped come back, and its keys leave somebody else's Redis.
 */
final class RunCleanup implements AutoCloseable {
  private final String redisUrl;
  private final List<String> keys;
  private final Runnable release;
  private final Runnable forget;

  /** {@code release} lets go of the nodes and publishers, which would create the keys anew. */
  RunCleanup(ProcessWorkspace workspace, String redisUrl, List<String> keys, Runnable release) {
    this.redisUrl = redisUrl;
    this.keys = keys;
    this.release = release;
    this.forget = workspace.onShutdown(this::close);
  }

  @Override
  public void close() {
    try (Closeable last = this::removeKeys) {
      release();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      forget.run();
    }
  }

  /** Unwraps a failure, so that one to remove the keys is added to it, and not to its wrapper. */
  private void release() throws IOException {
    try {
      release.run();
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private void removeKeys() throws SetupException {
    if (keys.isEmpty()) {
      return;
    }
    try (RedisObserver view = new RedisObserver(redisUrl)) {
      view.remove(keys);
    } catch (IOException | RedisFailure e) {
      throw new SetupException(
          "cannot remove the run's keys, so Redis may still hold %s%s: %s"
              .formatted(
                  keys.get(0),
                  keys.size() == 1
                      ? ""
                      : " and " + (keys.size() - 1) + " more with the same suffix",
                  e.getMessage()),
          e);
    }
  }
}
