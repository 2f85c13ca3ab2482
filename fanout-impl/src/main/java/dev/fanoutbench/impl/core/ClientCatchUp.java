package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Replays one room to one client, from its cursor to its partition's position, a page at a time and
 * no faster than its socket drains. The client goes live only at an entry that both have just seen,
 * so that nothing is lost or duplicated. Belongs to the partition's loop.
 */
final class ClientCatchUp {
  private static final Duration RETRY_DELAY = Duration.ofMillis(100);

  /**
   * How long a client that is ahead of its partition waits before it reads the replay log again. If
   * Redis has lost the client's entry and continues with lower IDs, the partition never reaches it.
   */
  private static final Duration MAX_WAIT_FOR_PARTITION = Duration.ofSeconds(2);

  private final ClientSubscription subscription;
  private final ClientSession client;
  private final SocketLoop loop;
  private final ReplayLog replayLog;
  private final RecentFrames recent;
  private final NodeMetrics metrics;
  private final Runnable caughtUp;

  private final Runnable retry = this::joinOrFetch;
  private String cursor;
  private int gapsAtFetch;
  private SocketLoop.@Nullable Timer waitForPartition;
  private boolean cancelled;

  ClientCatchUp(
      ClientSubscription subscription,
      String cursor,
      ReplayLog replayLog,
      RecentFrames recent,
      NodeMetrics metrics,
      Runnable caughtUp) {
    this.subscription = subscription;
    this.client = subscription.client();
    this.loop = client.loop();
    this.cursor = cursor;
    this.replayLog = replayLog;
    this.recent = recent;
    this.metrics = metrics;
    this.caughtUp = caughtUp;
  }

  void start() {
    client.whenDrained(this::joinOrFetch);
  }

  void cancel() {
    cancelled = true;
    client.replaySlots().cancel(retry);
    stopWaitingForPartition();
  }

  void partitionAdvanced() {
    if (waitForPartition != null && !isAheadOfPartition()) {
      stopWaitingForPartition();
      joinOrFetch();
    }
  }

  private void fetchAgain() {
    stopWaitingForPartition();
    client.whenDrained(this::joinOrFetch);
  }

  private void stopWaitingForPartition() {
    if (waitForPartition != null) {
      waitForPartition.cancel();
      waitForPartition = null;
    }
  }

  private void joinOrFetch() {
    if (cancelled) {
      return;
    }
    if (client.namesRooms() && client.isSlow(true)) {
      // Its other rooms have filled the socket's buffer again.
      client.whenDrained(retry);
      return;
    }
    List<OutboundFrame> rest = recent.after(cursor);
    if (rest != null) {
      replay(rest);
      caughtUp.run();
      return;
    }
    if (!client.replaySlots().tryTake(retry)) {
      return;
    }
    gapsAtFetch = recent.gaps();
    Threads.whenDone(
        client.rewind() == Rewind.NEAR ? replayLog.near(cursor) : replayLog.after(cursor),
        page -> loop.execute(() -> onPage(page)),
        failure -> loop.execute(this::onFailure));
  }

  private void onFailure() {
    client.replaySlots().release();
    loop.after(RETRY_DELAY, this::joinOrFetch);
  }

  private void onPage(ReplayLog.Page page) {
    if (cancelled) {
      client.replaySlots().release();
      return;
    }
    replay(page.frames());
    client.replaySlots().release();
    cursor = requireNonNull(OutboundFrame.lastId(page.frames(), cursor));
    if (page.last() && isAheadOfPartition()) {
      waitForPartition = loop.after(MAX_WAIT_FOR_PARTITION, this::fetchAgain);
    } else if (page.frames().isEmpty() && recent.after(cursor) == null) {
      // The stream was replaced, and the partition has not noticed yet.
      loop.after(RETRY_DELAY, this::joinOrFetch);
    } else {
      client.whenDrained(this::joinOrFetch);
    }
  }

  private boolean isAheadOfPartition() {
    return recent.gaps() == gapsAtFetch
        && replayLog.isAfter(cursor, requireNonNull(recent.position()));
  }

  private void replay(List<OutboundFrame> frames) {
    subscription.send(frames);
    metrics.framesReplayed.add(frames.stream().filter(frame -> frame.size() > 0).count());
  }
}
