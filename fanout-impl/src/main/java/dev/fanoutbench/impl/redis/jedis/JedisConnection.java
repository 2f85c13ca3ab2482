package dev.fanoutbench.impl.redis.jedis;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Connection;
import dev.fanoutbench.impl.redis.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A Jedis connection for commands. */
final class JedisConnection implements Connection {
  private final Wire wire;

  JedisConnection(Wire wire) {
    this.wire = wire;
  }

  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    List<Reply> replies = new ArrayList<>(commands.size());
    try {
      wire.setSoTimeout((int) timeout.toMillis());
      wire.limitReplies(Command.replyLimitOf(commands));
      wire.write(commands);
      while (replies.size() < commands.size()) {
        replies.add(wire.read());
      }
    } catch (JedisConnectionException e) {
      close();
      Reply none = Reply.unanswered(wire.isPastReplyLimit());
      replies.addAll(Collections.nCopies(commands.size() - replies.size(), none));
    }
    return replies;
  }

  @Override
  public boolean isOpen() {
    return !wire.isCut();
  }

  @Override
  public void close() {
    wire.cut();
  }
}
