package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.impl.stream.PageQuery;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** One XREADGROUP of new entries over some rooms. */
final class GroupRead extends BoundedRead<GroupTap> {
  private final Group group;

  GroupRead(Group group, int maxCount) {
    super(maxCount);
    this.group = group;
  }

  @Override
  boolean readCurrent(Session session, List<List<GroupTap>> slots, int count, Duration block) {
    List<Reply> replies =
        session.exchange(slots.stream().map(taps -> read(taps, count, block)).toList(), block);
    boolean any = false;
    for (int i = 0; i < slots.size(); i++) {
      Map<GroupTap, List<Reply>> entries = entries(replies.get(i), slots.get(i));
      entries.forEach(GroupTap::forwardInOrder);
      any |= !entries.isEmpty();
    }
    return any;
  }

  @Override
  CompletableFuture<Boolean> readPage(GroupTap tap) {
    return tap.readPage();
  }

  @Override
  boolean mustWait(GroupTap tap) {
    return tap.isWaitingForClients();
  }

  @Override
  void replyWasTooLarge(GroupTap tap) {
    tap.replyWasDropped();
  }

  private Command read(List<GroupTap> taps, int count, Duration block) {
    return command(
        List.of("XREADGROUP", "GROUP", group.name(), group.consumer()),
        count,
        block,
        taps,
        Collections.nCopies(taps.size(), PageQuery.OfGroup.NEW));
  }
}
