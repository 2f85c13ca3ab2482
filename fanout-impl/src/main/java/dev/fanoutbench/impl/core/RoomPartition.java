package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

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
 * The clients of one room that have the same {@link Key}. Each is waiting for the room to be live,
 * catching up from the replay log, or current. All current clients share the buffer of each batch.
 *
 * <p>State belongs to the loop. {@link #offer}, {@link #sent}, {@link #drained}, {@link #live} and
 * {@link #unavailable} are safe to call from any thread.
 */
final class RoomPartition {
  /** What the clients of a partition have in common. */
  record Key(SocketLoop loop, boolean namesRooms, Rewind rewind) {}

  private final String room;
  private final SocketLoop loop;
  private final boolean namesRooms;
  private final Rewind rewind;
  private final NodeMetrics metrics;
  private final WriteScheduler scheduler;
  private final PartitionQueue queue;
  private final @Nullable ReplayLog replayLog;

  private final Set<ClientSubscription> waiting = new LinkedHashSet<>();
  private final Map<ClientSubscription, ClientCatchUp> catchingUp = new LinkedHashMap<>();
  private final CurrentClients current = new CurrentClients();
  private final RecentFrames recent;
  private CompletableFuture<Void> lastChange = CompletableFuture.completedFuture(null);
  private int scheduledBatches;
  private boolean live;

  RoomPartition(
      String room,
      Key key,
      NodeContext context,
      @Nullable ReplayLog replayLog,
      @Nullable String start,
      boolean live) {
    this.room = room;
    this.loop = key.loop();
    this.namesRooms = key.namesRooms();
    this.rewind = key.rewind();
    this.metrics = context.metrics();
    this.scheduler = context.scheduler(loop);
    this.queue = new PartitionQueue(context.backlog());
    this.replayLog = replayLog;
    this.recent = new RecentFrames(start);
    this.live = live;
  }

  void offer(List<OutboundFrame> frames) {
    queue.add(frames);
    scheduler.request(this);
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

  /**
   * Schedules the next batch. Clients of this room alone are written to when the partition's turn
   * comes, with all the frames that it has by then. Other clients' outboxes get the batch now,
   * unless they are so many that a second batch in each would cost more in copies than it gains.
   */
  void scheduleWrites() {
    if (scheduledBatches > 0 && (!namesRooms || current.size() > WriteScheduler.WRITES_PER_SLICE)) {
      return;
    }
    scheduledBatches++;
    if (namesRooms) {
      List<OutboundFrame> batch = queue.takeBatch();
      scheduler.closeWhenWritten(send(batch), () -> markSent(batch));
    } else {
      scheduler.add(this::writeBatch);
    }
  }

  private int writeBatch() {
    List<OutboundFrame> batch = queue.takeBatch();
    send(batch).close();
    markSent(batch);
    return current.size();
  }

  /**
   * Gives a batch to the clients, and returns the frames that they share. After a reset the source
   * starts again at the oldest entry, so clients that rewind less get the rest by catching up.
   */
  private SharedFrames send(List<OutboundFrame> batch) {
    int reset =
        rewind == Rewind.NEAR && replayLog != null ? batch.indexOf(OutboundFrame.RESET) : -1;
    List<OutboundFrame> forAll = reset < 0 ? batch : batch.subList(0, reset);
    String before = recent.position();
    SharedFrames shared = broadcast(forAll);
    recent.append(batch, !catchingUp.isEmpty());
    if (reset >= 0) {
      String lastForAll = OutboundFrame.lastId(forAll, before);
      for (ClientSession client : current.sessions()) {
        ClientSubscription subscription = current.subscriptionOf(client);
        current.remove(subscription);
        catchUp(subscription, requireNonNull(lastForAll), requireNonNull(replayLog));
      }
    }
    if (!catchingUp.isEmpty()) {
      List.copyOf(catchingUp.values()).forEach(ClientCatchUp::partitionAdvanced);
    }
    return shared;
  }

  private void markSent(List<OutboundFrame> batch) {
    scheduledBatches--;
    if (queue.markSent(batch)) {
      scheduler.request(this);
    }
  }

  /** Runs a change on the loop after the queued frames, and never before an earlier change. */
  private synchronized void afterQueuedFrames(Runnable change) {
    lastChange = lastChange.runAfterBoth(queue.sent(), () -> loop.execute(change));
  }

  private CompletableFuture<Void> socketsDrained() {
    List<CompletableFuture<Void>> sockets = new ArrayList<>();
    for (ClientSession client : current.sessions()) {
      CompletableFuture<Void> socket = new CompletableFuture<>();
      client.whenDrained(() -> socket.complete(null));
      sockets.add(socket);
    }
    return CompletableFuture.allOf(sockets.toArray(CompletableFuture<?>[]::new));
  }

  private SharedFrames broadcast(List<OutboundFrame> frames) {
    if (current.size() == 0 || OutboundFrame.sizeOf(frames) == 0) {
      return new SharedFrames(loop, new byte[0]);
    }
    SharedFrames shared =
        new SharedFrames(
            loop, OutboundFrame.join(namesRooms ? OutboundFrame.inRoom(frames, room) : frames));
    List<ClientSubscription> slow = new ArrayList<>();
    for (ClientSession client : current.sessions()) {
      if (client.isSlow(replayLog != null)) {
        slow.add(current.subscriptionOf(client));
      } else {
        client.send(shared);
      }
    }
    slow.forEach(this::fallBehind);
    metrics.countSent(frames, current.size());
    return shared;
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
