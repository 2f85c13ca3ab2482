package dev.fanoutbench.impl.strategy;

import dev.fanoutbench.impl.node.PageSize;
import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** One XREADGROUP of new entries over some rooms. */
final class GroupRead implements Read<GroupTap> {
  private final Group group;
  private final PageSize pageSize;

  GroupRead(Group group, PageSize pageSize) {
    this.group = group;
    this.pageSize = pageSize;
  }

  @Override
  public boolean once(Session session, List<List<GroupTap>> slots, Duration block) {
    List<Reply> replies =
        session.exchange(slots.stream().map(taps -> read(taps, block)).toList(), block);
    int most = 0;
    long bytes = 0;
    for (int i = 0; i < slots.size(); i++) {
      for (var news : Read.entries(replies.get(i), slots.get(i)).entrySet()) {
        most = Math.max(most, news.getValue().size());
        bytes += news.getKey().forwardInOrder(news.getValue());
      }
    }
    pageSize.adapt(most, bytes);
    return most > 0;
  }

  private Command read(List<GroupTap> taps, Duration block) {
    return Command.on(
        taps.get(0).key,
        List.of("XREADGROUP", "GROUP", group.name(), group.consumer()),
        Read.options(pageSize.entries(), block, taps),
        Collections.nCopies(taps.size(), ">"));
  }
}
