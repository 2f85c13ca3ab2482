package dev.fanoutbench.impl.node;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The clients of one room on one loop. Each is waiting for the room to be live, catching up from
 * its archive, or current: every current client gets each batch from one shared buffer.
 *
 * <p>State belongs to the loop. {@link #offer}, {@link #sent}, {@link #drained}, {@link #live} and
 * {@link #unavailable} are safe to call from any thread.
 */
final class Lane {
  private final Loop loop;
  private final Metrics metrics;
  private final Flusher flusher;
  private final LaneQueue queue;
  private final @Nullable Archive archive;

  private final Set<Client> waiting = new LinkedHashSet<>();
  private final Map<Client, CatchUp> catchingUp = new LinkedHashMap<>();
  private final Set<Client> current = new LinkedHashSet<>();
  private final Tail tail;
  private CompletableFuture<Void> changed = CompletableFuture.completedFuture(null);
  private boolean live;

  Lane(Loop loop, Shared shared, @Nullable Archive archive, @Nullable String start, boolean live) {
    this.loop = loop;
    this.metrics = shared.metrics();
    this.flusher = shared.flusher(loop);
    this.queue = new LaneQueue(shared.backlog());
    this.archive = archive;
    this.tail = new Tail(start);
    this.live = live;
  }

  void offer(List<Frame> frames) {
    queue.add(frames);
    flusher.request(this);
  }

  CompletableFuture<Void> sent() {
    return queue.sent();
  }

  /**
   * Completes when the sockets of the current clients have drained of the frames offered so far.
   */
  CompletableFuture<Void> drained() {
    return queue.sent().thenComposeAsync(sent -> socketsDrained(), loop::execute);
  }

  /** Takes effect after the frames offered so far, which waiting clients therefore do not get. */
  void live(@Nullable String position) {
    changeInTurn(
        () -> {
          live = true;
          tail.startAt(position);
          waiting.forEach(this::admit);
          waiting.clear();
        });
  }

  void unavailable() {
    changeInTurn(() -> live = false);
  }

  /** Takes its turn too: another lane may already have sent what this one still holds. */
  void join(Client client) {
    waiting.add(client);
    changeInTurn(
        () -> {
          if (live && waiting.remove(client)) {
            admit(client);
          }
        });
  }

  void leave(Client client) {
    waiting.remove(client);
    current.remove(client);
    CatchUp catchUp = catchingUp.remove(client);
    if (catchUp != null) {
      catchUp.cancel();
    }
  }

  void flush() {
    List<Frame> frames = queue.takeBatch();
    try {
      broadcast(frames);
      tail.append(frames, !catchingUp.isEmpty());
      if (!catchingUp.isEmpty()) {
        List.copyOf(catchingUp.values()).forEach(CatchUp::laneMoved);
      }
    } finally {
      if (queue.markSent(frames)) {
        flusher.request(this);
      }
    }
  }

  /** A change that finds nothing to wait for must not overtake one that is about to be made. */
  private synchronized void changeInTurn(Runnable change) {
    changed = changed.runAfterBoth(queue.sent(), () -> loop.execute(change));
  }

  private CompletableFuture<Void> socketsDrained() {
    List<CompletableFuture<Void>> sockets = new ArrayList<>();
    for (Client client : current) {
      CompletableFuture<Void> socket = new CompletableFuture<>();
      client.whenDrained(() -> socket.complete(null));
      sockets.add(socket);
    }
    return CompletableFuture.allOf(sockets.toArray(CompletableFuture<?>[]::new));
  }

  private void broadcast(List<Frame> frames) {
    byte[] bytes = Frame.join(frames);
    if (bytes.length == 0 || current.isEmpty()) {
      return;
    }
    List<Client> slow = new ArrayList<>();
    try (Loop.Batch batch = loop.share(bytes)) {
      for (Client client : current) {
        if (client.isSlow(archive != null)) {
          slow.add(client);
        } else {
          client.send(batch);
        }
      }
    }
    slow.forEach(this::fallBehind);
    metrics.countSent(frames, current.size());
  }

  private void admit(Client client) {
    String position = tail.position();
    String after = position == null ? null : client.after();
    client.subscribed(after == null ? position : after);
    if (archive == null || after == null) {
      current.add(client);
    } else {
      metrics.resumes.increment();
      catchUp(client, after, archive);
    }
  }

  private void fallBehind(Client client) {
    current.remove(client);
    String position = tail.position();
    if (archive == null || position == null) {
      client.closeAsSlow();
    } else {
      metrics.slowClients.increment();
      catchUp(client, position, archive);
    }
  }

  private void catchUp(Client client, String cursor, Archive from) {
    Runnable caughtUp =
        () -> {
          catchingUp.remove(client);
          current.add(client);
        };
    CatchUp catchUp = new CatchUp(client, cursor, from, tail, metrics, caughtUp);
    catchingUp.put(client, catchUp);
    catchUp.start();
  }
}
