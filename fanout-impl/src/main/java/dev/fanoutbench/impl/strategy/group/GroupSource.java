package dev.fanoutbench.impl.strategy.group;

import dev.fanoutbench.impl.core.MessageSource;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomListener;
import dev.fanoutbench.impl.core.RoomSubscription;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.impl.strategy.ReadOptions;
import dev.fanoutbench.impl.strategy.ReaderPool;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.QueryRunner;

/**
 * The source of {@code streams-group} and {@code streams-shared-group}. Its consumer group protects
 * the hop from Redis to the node, but does nothing for a disconnected client.
 */
public final class GroupSource implements MessageSource {
  private final ConsumerGroup group;
  private final ReadOptions options;
  private final NodeMetrics metrics;
  private final CommandPipeline pipeline;
  private final QueryRunner pages;
  private final ReaderPool<GroupReadState> readers;

  /** With {@code shared}, all nodes use one group, and so each gets only a part of the messages. */
  public GroupSource(RedisClient redis, ReadOptions options, NodeMetrics metrics, boolean shared) {
    this.group =
        new ConsumerGroup(
            shared ? RoomKeys.SHARED_GROUP : RoomKeys.NODE_GROUP_PREFIX + options.nodeId(),
            options.nodeId());
    this.options = options;
    this.metrics = metrics;
    this.pipeline = new CommandPipeline(redis, "fanout-group-maintenance");
    this.pages = new QueryRunner(redis, "fanout-group-pages");
    this.readers =
        new ReaderPool<>(
            redis, pipeline, options.block(), () -> new GroupRead(group, options.count()));
  }

  @Override
  public RoomSubscription open(RoomListener room) {
    GroupReadState state = new GroupReadState(room, group, options, pipeline, pages, metrics);
    readers.add(state);
    return state::close;
  }

  @Override
  public void close() {
    readers.close();
    pages.close();
    pipeline.close();
  }
}
