package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Passes each message straight to its room on this node, without Redis. Thread-safe. A publish
 * blocks while the node's sockets are megabytes behind, so it suits only loads that wait for them.
 */
public final class InMemoryBackplane implements MessageSource, MessageSink {
  private final Map<String, RoomListener> rooms = new ConcurrentHashMap<>();

  @Override
  public RoomSubscription open(RoomListener room) {
    rooms.put(room.name(), room);
    room.live(null);
    return () -> rooms.remove(room.name(), room);
  }

  @Override
  public CompletableFuture<Void> publish(String room, byte[] text) {
    RoomListener listener = rooms.get(room);
    if (listener != null) {
      listener.deliver(List.of(OutboundFrame.message(null, text)));
    }
    return CompletableFuture.completedFuture(null);
  }

  @Override
  public boolean isBusy() {
    return false;
  }

  @Override
  public void close() {}
}
