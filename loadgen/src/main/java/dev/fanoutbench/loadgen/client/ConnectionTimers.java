package dev.fanoutbench.loadgen.client;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.support.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;

/** The repeated tasks of one connection. Belongs to its loop's thread. */
final class ConnectionTimers {
  /** How often silence is checked within its limit, and so how precisely it is timed. */
  private static final int CHECKS_PER_LIMIT = 8;

  /** Keeps a server that asks for heartbeats without a pause from saturating the generator. */
  private static final Duration MIN_INTERVAL = Duration.ofMillis(10);

  private static final int MAX_TASKS = 8;

  private final ClientLoop loop;
  private final List<Future<?>> tasks = new ArrayList<>(0);
  private int silentChecks;

  ConnectionTimers(ClientLoop loop) {
    this.loop = loop;
  }

  /** Adds a task. A server that repeats its greeting gets no more than a few of them. */
  void repeat(Duration interval, Runnable task) {
    if (tasks.size() < MAX_TASKS) {
      tasks.add(loop.repeat(interval.compareTo(MIN_INTERVAL) < 0 ? MIN_INTERVAL : interval, task));
    }
  }

  /** Closes a connection that reads nothing for a time, unless it is itself not reading. */
  void closeAfterSilence(ClientConnection connection, Duration limit) {
    silentChecks = 0;
    repeat(
        limit.dividedBy(CHECKS_PER_LIMIT),
        () -> {
          silentChecks = connection.isReading() ? silentChecks + 1 : 0;
          if (silentChecks > CHECKS_PER_LIMIT) {
            connection.close(
                CloseReason.byClient("the server sent no heartbeat for " + Units.format(limit)));
          }
        });
  }

  void onRead() {
    silentChecks = 0;
  }

  void cancel() {
    tasks.forEach(task -> task.cancel(false));
    tasks.clear();
  }
}
