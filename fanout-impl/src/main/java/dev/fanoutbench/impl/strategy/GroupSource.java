package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.Feed;
import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.node.Metrics;
import dev.fanoutbench.impl.node.Source;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.stream.QueryRunner;

/**
 * {@code streams-group} and {@code streams-shared-group}: reads through a consumer group. That
 * protects the hop from Redis to the node, and does nothing for a client that is away.
 */
public final class GroupSource implements Source {
  private final Group group;
  private final Reading reading;
  private final Metrics metrics;
  private final Pipeline chores;
  private final QueryRunner pages;
  private final Readers<GroupTap> readers;

  /** With {@code shared}, all nodes use one group, and so each gets only a part of the messages. */
  public GroupSource(Redis redis, Reading reading, Metrics metrics, boolean shared) {
    this.group = Group.of(reading.nodeId(), shared);
    this.reading = reading;
    this.metrics = metrics;
    this.chores = new Pipeline(redis, "fanout-group-chores");
    this.pages = new QueryRunner(redis, "fanout-group-pages");
    this.readers =
        new Readers<>(redis, chores, reading.block(), () -> new GroupRead(group, reading.count()));
  }

  @Override
  public Feed open(Inlet room) {
    GroupTap tap = new GroupTap(room, group, reading, chores, pages, metrics);
    readers.add(tap);
    return tap::close;
  }

  @Override
  public void close() {
    readers.close();
    pages.close();
    chores.close();
  }
}
