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
 * the replay log, or current. All current clients share the buffer of each batch.
 *
 * <p>State belongs to the loop. {@link #offer}, {@link #sent}, {@link #drained}, {@link #live} and
 * {@link #unavailable} are safe to call from any thread.
 */
final class RoomPartition {
  private final String room;
  private final SocketLoop loop;
  private final NodeMetrics metrics;
  private final PartitionFlusher flusher;
  private final PartitionQueue queue;
  private final @Nullable ReplayLog replayLog;

  private final Set<ClientSubscription> waiting = new LinkedHashSet<>();
  private final Map<ClientSubscription, ClientCatchUp> catchingUp = new LinkedHashMap<>();
  private final Set<ClientSubscription> current = new LinkedHashSet<>();
  private final RecentFrames recent;
  private CompletableFuture<Void> lastChange = CompletableFuture.completedFuture(null);
  private List<OutboundFrame> flushing = List.of();
  private boolean live;

  RoomPartition(
      String room,
      SocketLoop loop,
      NodeContext context,
      @Nullable ReplayLog replayLog,
      @Nullable String start,
      boolean live) {
    this.room = room;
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
  void join(ClientSubscription subscription) {
    waiting.add(subscription);
    afterQueuedFrames(
        () -> {
          if (live && waiting.remove(subscription)) {
            admit(subscription);
          }
        });
  }

  void leave(ClientSubscription subscription) {
    waiting.remove(subscription);
    current.remove(subscription);
    ClientCatchUp catchUp = catchingUp.remove(subscription);
    if (catchUp != null) {
      catchUp.cancel();
    }
  }

  /** Gives the next batch to the clients. {@link #flushed} must follow. */
  void flush() {
    flushing = queue.takeBatch();
    broadcast(flushing);
    recent.append(flushing, !catchingUp.isEmpty());
    if (!catchingUp.isEmpty()) {
      List.copyOf(catchingUp.values()).forEach(ClientCatchUp::partitionAdvanced);
    }
  }

  /** Records that the batch has left the clients' outboxes too. */
  void flushed() {
    List<OutboundFrame> sent = flushing;
    flushing = List.of();
    if (queue.markSent(sent)) {
      flusher.request(this);
    }
  }

  /** Runs a change on the loop after the queued frames, and never before an earlier change. */
  private synchronized void afterQueuedFrames(Runnable change) {
    lastChange = lastChange.runAfterBoth(queue.sent(), () -> loop.execute(change));
  }

  private CompletableFuture<Void> socketsDrained() {
    List<CompletableFuture<Void>> sockets = new ArrayList<>();
    for (ClientSubscription subscription : current) {
      CompletableFuture<Void> socket = new CompletableFuture<>();
      subscription.client().whenDrained(() -> socket.complete(null));
      sockets.add(socket);
    }
    return CompletableFuture.allOf(sockets.toArray(CompletableFuture<?>[]::new));
  }

  private void broadcast(List<OutboundFrame> frames) {
    if (current.isEmpty() || OutboundFrame.sizeOf(frames) == 0) {
      return;
    }
    List<ClientSubscription> slow = new ArrayList<>();
    SharedFrames plain = null;
    SharedFrames named = null;
    try {
      for (ClientSubscription subscription : current) {
        ClientSession client = subscription.client();
        if (client.isSlow(replayLog != null)) {
          slow.add(subscription);
        } else if (client.namesRooms()) {
          named =
              named != null
                  ? named
                  : flusher
                      .outboxes()
                      .share(OutboundFrame.join(OutboundFrame.inRoom(frames, room)));
          client.send(named);
        } else {
          plain = plain != null ? plain : new SharedFrames(loop, OutboundFrame.join(frames));
          client.send(plain);
        }
      }
    } finally {
      if (plain != null) {
        plain.close();
      }
    }
    slow.forEach(this::fallBehind);
    metrics.countSent(frames, current.size());
  }

  private void admit(ClientSubscription subscription) {
    String position = recent.position();
    String after = position == null ? null : subscription.after();
    subscription.subscribed(after == null ? position : after);
    if (replayLog == null || after == null) {
      current.add(subscription);
    } else {
      metrics.resumes.increment();
      catchUp(subscription, after, replayLog);
    }
  }

  private void fallBehind(ClientSubscription subscription) {
    current.remove(subscription);
    String position = recent.position();
    if (replayLog == null || position == null) {
      subscription.client().closeAsSlow();
    } else {
      metrics.slowClients.increment();
      catchUp(subscription, position, replayLog);
    }
  }

  private void catchUp(ClientSubscription subscription, String cursor, ReplayLog from) {
    Runnable caughtUp =
        () -> {
          catchingUp.remove(subscription);
          current.add(subscription);
        };
    ClientCatchUp catchUp =
        new ClientCatchUp(subscription, cursor, from, recent, metrics, caughtUp);
    catchingUp.put(subscription, catchUp);
    catchUp.start();
  }
}
