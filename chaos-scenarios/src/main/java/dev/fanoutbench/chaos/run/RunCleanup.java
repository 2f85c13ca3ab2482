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
 * Undoes a run's changes to systems that outlive it, at its end or on Ctrl-C. It restarts the nodes
 * that the run stopped, and deletes the run's keys from an external Redis.
 */
final class RunCleanup implements AutoCloseable {
  private final String redisUrl;
  private final List<String> keys;
  private final Runnable release;
  private final Runnable removeShutdownHook;

  /** {@code release} closes the nodes and publishers, which would otherwise recreate the keys. */
  RunCleanup(ProcessWorkspace workspace, String redisUrl, List<String> keys, Runnable release) {
    this.redisUrl = redisUrl;
    this.keys = keys;
    this.release = release;
    this.removeShutdownHook = workspace.onShutdown(this::close);
  }

  @Override
  public void close() {
    try (Closeable last = this::removeKeys) {
      release();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      removeShutdownHook.run();
    }
  }

  /** Unwraps a failure, so that a failure to remove the keys is suppressed on the real cause. */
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
    try (RedisObserver observer = new RedisObserver(redisUrl)) {
      observer.remove(keys);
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
