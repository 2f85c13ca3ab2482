package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.CommandPipeline;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishers that write to an external target's Redis channel or stream. They never retry. */
public final class ExternalRedisPublishers implements Publishers {
  private final List<String> rooms;
  private final PublishConfig config;
  private final int maxlen;
  private final RedisClient redis;
  private final List<CommandPipeline> connections;
  private volatile @Nullable String lastFailure;

  /** A stream that belongs to one room is trimmed to about {@code maxlen} entries. */
  public ExternalRedisPublishers(
      LoadContext context, PublishConfig config, String redisUrl, int maxlen) throws IOException {
    this.rooms = context.rooms();
    this.config = config;
    this.maxlen = maxlen;
    this.redis =
        new RedisClient(RedisUrl.parse(redisUrl), RedisDriver.LETTUCE.connector(), () -> {});
    this.connections =
        Stream.generate(() -> new CommandPipeline(redis, "fanout-publisher"))
            .limit(context.schedule().publishers())
            .toList();
    connections.forEach(
        each -> Threads.await(each.submit(Command.of("PING")), RedisClient.REPLY_TIMEOUT));
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome) {
    Threads.then(
        connections.get(publisher).submit(command(rooms.get(room), text)),
        reply -> onOutcome.accept(outcomeOf(reply.failure())));
  }

  @Override
  public Optional<String> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  @Override
  public void close() {
    connections.forEach(CommandPipeline::close);
    redis.close();
  }

  private Command command(String room, String text) {
    String key = config.keyOf(room);
    String body = config.bodyOf(Map.of(Placeholders.ROOM, room), text);
    if (config.kind() == PublisherKind.PUBSUB) {
      return Command.on(key, "PUBLISH", key, body);
    }
    List<Object> trim =
        config.streamOf(room).isPresent() ? List.of("MAXLEN", "~", maxlen) : List.of();
    return Command.on(key, "XADD", key, trim, "*", config.field(), body);
  }

  private PublishOutcome outcomeOf(@Nullable RedisFailure failure) {
    if (failure == null) {
      return PublishOutcome.ACKNOWLEDGED;
    }
    lastFailure = failure.reason();
    return failure.mayHaveRun() ? PublishOutcome.UNKNOWN : PublishOutcome.FAILED;
  }
}
