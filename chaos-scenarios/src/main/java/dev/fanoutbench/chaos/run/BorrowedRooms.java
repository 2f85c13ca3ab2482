package dev.fanoutbench.chaos.run;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.watch.RedisView;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** A run's rooms in somebody else's Redis. They are removed at its end, and also on Ctrl-C. */
final class BorrowedRooms implements AutoCloseable {
  private final String url;
  private final List<String> rooms;
  private final Runnable stopWriters;
  private final Thread onExit = new Thread(this::remove, "fanout-rooms");

  /** {@code stopWriters} ends the nodes and publishers, which would create the streams anew. */
  BorrowedRooms(String url, List<String> rooms, Runnable stopWriters) {
    this.url = url;
    this.rooms = rooms;
    this.stopWriters = stopWriters;
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  @Override
  public void close() {
    remove();
    try {
      Runtime.getRuntime().removeShutdownHook(onExit);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and finds nothing left to do.
    }
  }

  private void remove() {
    stopWriters.run();
    try (RedisView view = new RedisView(url)) {
      view.remove(rooms);
    } catch (IOException | RedisFailure e) {
      String example = Keys.room(rooms.get(0));
      throw new UncheckedIOException(
          new SetupException(
              "cannot remove the run's keys, such as " + example + ": " + e.getMessage(), e));
    }
  }
}
