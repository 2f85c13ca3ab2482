package dev.fanoutbench.impl.strategy.group;

import dev.fanoutbench.impl.strategy.BoundedRead;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.stream.ConsumerGroup;
import dev.fanoutbench.redis.stream.PageQuery;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One XREADGROUP of new entries over some rooms. */
final class GroupRead extends BoundedRead<GroupReadState> {
  private final ConsumerGroup group;

  GroupRead(ConsumerGroup group, int maxCount) {
    super(maxCount);
    this.group = group;
  }

  @Override
  public boolean readCurrent(
      RoutingSession session, List<List<GroupReadState>> slots, int count, Duration block) {
    List<Reply> replies =
        session.exchange(slots.stream().map(taps -> read(taps, count, block)).toList(), block);
    boolean any = false;
    for (int i = 0; i < slots.size(); i++) {
      Map<GroupReadState, List<Reply>> entries = entries(replies.get(i), slots.get(i));
      entries.forEach(GroupReadState::forwardInOrder);
      any |= !entries.isEmpty();
    }
    return any;
  }

  @Override
  public CompletableFuture<Boolean> readPage(GroupReadState tap) {
    return tap.readPage();
  }

  @Override
  public boolean mustWait(GroupReadState tap) {
    return tap.isWaitingForClients();
  }

  @Override
  public void replyWasTooLarge(GroupReadState tap) {
    tap.replyWasDropped();
  }

  private Command read(List<GroupReadState> taps, int count, Duration block) {
    return command(
        group.readPrefix(),
        count,
        block,
        taps,
        Collections.nCopies(taps.size(), PageQuery.OfGroup.NEW));
  }
}
