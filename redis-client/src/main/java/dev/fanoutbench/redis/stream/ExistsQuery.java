package dev.fanoutbench.redis.stream;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;

/** Whether a key exists. False if Redis refuses to tell. It needs no script. */
public record ExistsQuery(String key) implements StreamQuery<Boolean> {
  @Override
  public Command script() {
    return Command.on(key, "EXISTS", key);
  }

  @Override
  public Boolean fromScript(Reply reply) {
    return !reply.failedAs(RedisFailure.Kind.REJECTED) && reply.number() == 1;
  }

  @Override
  public Command plain(int count) {
    return script();
  }

  @Override
  public Boolean fromPlain(Reply reply, int count) {
    return fromScript(reply);
  }
}
