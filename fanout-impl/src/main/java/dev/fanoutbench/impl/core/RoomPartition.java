package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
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
 * the replay log, or current. All current clients get each batch from one shared buffer.
 *
 * <p>State belongs to the loop. {@link #offer}, {@link #sent}, {@link #drained}, {@link #live} and
 * {@link #unavailable} are safe to call from any thread.
 */
final class RoomPartition {
  private final SocketLoop loop;
  private final NodeMetrics metrics;
  private final PartitionFlusher flusher;
  private final PartitionQueue queue;
  private final @Nullable ReplayLog replayLog;

  private final Set<ClientSession> waiting = new LinkedHashSet<>();
  private final Map<ClientSession, ClientCatchUp> catchingUp = new LinkedHashMap<>();
  private final Set<ClientSession> current = new LinkedHashSet<>();
  private final RecentFrames recent;
  private CompletableFuture<Void> lastChange = CompletableFuture.completedFuture(null);
  private boolean live;

  RoomPartition(
      SocketLoop loop,
      NodeContext context,
      @Nullable ReplayLog replayLog,
      @Nullable String start,
      boolean live) {
    this.loop = loop;
    this.metrics = context.metrics();
    this.flusher = context.flusher(loop);
    this.queue = new PartitionQueue(context.backlog());
    this.replayLog = replayLog;
    this.recent = new RecentFrames(start);
    this.live = live;
  }

  void offer(List<OutboundFrame> frames) {
    queue.add(frames);
    flusher.request(this);
  }

  CompletableFuture<Void> sent() {
    return queue.sent();
  }

  /** Completes when the current clients' sockets have written all frames offered so far. */
  CompletableFuture<Void> drained() {
    return queue.sent().thenComposeAsync(sent -> socketsDrained(), loop::execute);
  }

  /** Admits waiting clients after the frames offered so far, which they therefore do not get. */
  void live(@Nullable String position) {
    afterQueuedFrames(
        () -> {
          live = true;
          recent.startAt(position);
          waiting.forEach(this::admit);
          waiting.clear();
        });
  }

  void unavailable() {
    afterQueuedFrames(() -> live = false);
  }

  /** Adds a client after the queued frames, which another partition may already have sent. */
  void join(ClientSession client) {
    waiting.add(client);
    afterQueuedFrames(
        () -> {
          if (live && waiting.remove(client)) {
            admit(client);
          }
        });
  }

  void leave(ClientSession client) {
    waiting.remove(client);
    current.remove(client);
    ClientCatchUp catchUp = catchingUp.remove(client);
    if (catchUp != null) {
      catchUp.cancel();
    }
  }

  void flush() {
    List<OutboundFrame> frames = queue.takeBatch();
    try {
      broadcast(frames);
      recent.append(frames, !catchingUp.isEmpty());
      if (!catchingUp.isEmpty()) {
        List.copyOf(catchingUp.values()).forEach(ClientCatchUp::partitionAdvanced);
      }
    } finally {
      if (queue.markSent(frames)) {
        flusher.request(this);
      }
    }
  }

  /** Runs a change on the loop after the queued frames, and never before an earlier change. */
  private synchronized void afterQueuedFrames(Runnable change) {
    lastChange = lastChange.runAfterBoth(queue.sent(), () -> loop.execute(change));
  }

  private CompletableFuture<Void> socketsDrained() {
    List<CompletableFuture<Void>> sockets = new ArrayList<>();
    for (ClientSession client : current) {
      CompletableFuture<Void> socket = new CompletableFuture<>();
      client.whenDrained(() -> socket.complete(null));
      sockets.add(socket);
    }
    return CompletableFuture.allOf(sockets.toArray(CompletableFuture<?>[]::new));
  }

  private void broadcast(List<OutboundFrame> frames) {
    byte[] bytes = OutboundFrame.join(frames);
    if (bytes.length == 0 || current.isEmpty()) {
      return;
    }
    List<ClientSession> slow = new ArrayList<>();
    try (SocketLoop.Batch batch = loop.share(bytes)) {
      for (ClientSession client : current) {
        if (client.isSlow(replayLog != null)) {
          slow.add(client);
        } else {
          client.send(batch);
        }
      }
    }
    slow.forEach(this::fallBehind);
    metrics.countSent(frames, current.size());
  }

  private void admit(ClientSession client) {
    String position = recent.position();
    String after = position == null ? null : client.after();
    client.subscribed(after == null ? position : after);
    if (replayLog == null || after == null) {
      current.add(client);
    } else {
      metrics.resumes.increment();
      catchUp(client, after, replayLog);
    }
  }

  private void fallBehind(ClientSession client) {
    current.remove(client);
    String position = recent.position();
    if (replayLog == null || position == null) {
      client.closeAsSlow();
    } else {
      metrics.slowClients.increment();
      catchUp(client, position, replayLog);
    }
  }

  private void catchUp(ClientSession client, String cursor, ReplayLog from) {
    Runnable caughtUp =
        () -> {
          catchingUp.remove(client);
          current.add(client);
        };
    ClientCatchUp catchUp = new ClientCatchUp(client, cursor, from, recent, metrics, caughtUp);
    catchingUp.put(client, catchUp);
    catchUp.start();
  }
}
