package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's membership of one room. Belongs to the client's loop. */
final class ClientSubscription {
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);

  private final ClientSession client;
  private final Room room;
  private final RoomPartition partition;
  private @Nullable String after;

  /** Null once the join has been answered. */
  private SocketLoop.@Nullable Timer timeout;

  ClientSubscription(ClientSession client, Room room, @Nullable String after) {
    this.client = client;
    this.room = room;
    this.after = after;
    this.partition = room.partitionFor(client);
  }

  ClientSession client() {
    return client;
  }

  Room room() {
    return room;
  }

  /** Returns the cursor that the client joined with, until the join is answered. */
  @Nullable String after() {
    return after;
  }

  boolean isJoining() {
    return timeout != null;
  }

  void join() {
    timeout =
        client
            .loop()
            .after(SUBSCRIBE_TIMEOUT, () -> client.joinFailed(this, room.unavailableReason()));
    partition.join(this);
  }

  void subscribed(@Nullable String cursor) {
    cancelTimeout();
    after = null;
    send(List.of(OutboundFrame.subscribed(cursor)));
    client.joined();
  }

  void send(List<OutboundFrame> frames) {
    client.send(room.name(), frames);
  }

  void leave() {
    cancelTimeout();
    partition.leave(this);
  }

  private void cancelTimeout() {
    if (timeout != null) {
      timeout.cancel();
      timeout = null;
    }
  }
}
