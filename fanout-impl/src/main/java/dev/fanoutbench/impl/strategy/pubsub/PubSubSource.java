package dev.fanoutbench.impl.strategy.pubsub;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.RedisClient;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The source of {@code pubsub} and {@code pubsub-sharded}. Forwards messages, keeps no state. */
public final class PubSubSource implements MessageSource {
  private final ChannelSubscriber channels;

  public PubSubSource(RedisClient redis, boolean sharded) {
    this.channels = new ChannelSubscriber(redis, sharded);
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    Runnable unsubscribe =
        channels.listen(
            RoomKeys.room(room.name()),
            new ChannelSubscriber.Listener() {
              @Override
              public void subscribed() {
                room.live(null);
              }

              @Override
              public void lost(String reason) {
                room.unavailable(reason);
              }

              @Override
              public void message(byte[] text) {
                room.deliver(List.of(OutboundFrame.message(null, text)));
              }
            });
    return unsubscribe::run;
  }

  @Override
  public CompletableFuture<?> connect() {
    return channels.connect();
  }

  @Override
  public void close() {
    channels.close();
  }
}
