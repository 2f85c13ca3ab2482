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
        session.exchange(slots.stream().map(states -> read(states, count, block)).toList(), block);
    boolean any = false;
    for (int i = 0; i < slots.size(); i++) {
      Map<GroupReadState, List<Reply>> entries = entries(replies.get(i), slots.get(i));
      entries.forEach(GroupReadState::forwardInOrder);
      any |= !entries.isEmpty();
    }
    return any;
  }

  @Override
  public CompletableFuture<Boolean> readPage(GroupReadState state) {
    return state.readPage();
  }

  @Override
  public boolean mustWait(GroupReadState state) {
    return state.isWaitingForClients();
  }

  @Override
  public void replyWasTooLarge(GroupReadState state) {
    state.replyWasDropped();
  }

  private Command read(List<GroupReadState> states, int count, Duration block) {
    return command(
        group.readPrefix(),
        count,
        block,
        states,
        Collections.nCopies(states.size(), PageQuery.OfGroup.NEW));
  }
}
