package dev.fanoutbench.redis.jedis;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import redis.clients.jedis.exceptions.JedisConnectionException;

/** A Jedis connection for commands. */
final class JedisConnection implements Connection {
  private final DuplexConnection connection;

  JedisConnection(DuplexConnection connection) {
    this.connection = connection;
  }

  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    List<Reply> replies = new ArrayList<>(commands.size());
    try {
      connection.setSoTimeout((int) timeout.toMillis());
      connection.limitReplies(Command.replyLimitOf(commands));
      connection.write(commands);
      while (replies.size() < commands.size()) {
        replies.add(connection.read());
      }
    } catch (JedisConnectionException e) {
      close();
      Reply none = Reply.unanswered(connection.isPastReplyLimit());
      replies.addAll(Collections.nCopies(commands.size() - replies.size(), none));
    }
    return replies;
  }

  @Override
  public boolean isOpen() {
    return !connection.isAborted();
  }

  @Override
  public void close() {
    connection.abort();
  }
}
