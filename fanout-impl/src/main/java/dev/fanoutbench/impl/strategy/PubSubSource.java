package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Frame;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Channels;
import dev.fanoutbench.impl.redis.Redis;
import java.util.List;

/** {@code pubsub} and {@code pubsub-sharded}: forwards what arrives, and knows nothing else. */
public final class PubSubSource implements Source {
  private final Channels channels;

  public PubSubSource(Redis redis, boolean sharded) {
    this.channels = new Channels(redis, sharded);
  }

  @Override
  public Feed open(Inlet room) {
    Runnable unsubscribe =
        channels.listen(
            Keys.room(room.name()),
            new Channels.Listener() {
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
                room.deliver(List.of(Frame.message(null, text)));
              }
            });
    return unsubscribe::run;
  }

  @Override
  public void close() {
    channels.close();
  }
}
