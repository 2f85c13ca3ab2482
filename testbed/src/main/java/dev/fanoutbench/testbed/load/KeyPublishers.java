package dev.fanoutbench.testbed.load;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Pipeline;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.impl.redis.lettuce.LettuceConnector;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.testbed.ledger.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Publishers that write to a channel or stream of somebody else's server. None retries. */
public final class KeyPublishers implements Publishers {
  private final List<String> rooms;
  private final Publishing publishing;
  private final int maxlen;
  private final Redis redis;
  private final List<Pipeline> connections;
  private volatile @Nullable String lastFailure;

  /** A stream that belongs to one room is trimmed to about {@code maxlen} entries. */
  public KeyPublishers(Venue venue, Publishing publishing, String redisUrl, int maxlen)
      throws IOException {
    this.rooms = venue.rooms();
    this.publishing = publishing;
    this.maxlen = maxlen;
    this.redis = new Redis(RedisUrl.parse(redisUrl), new LettuceConnector(), () -> {});
    this.connections =
        Stream.generate(() -> new Pipeline(redis, "fanout-publisher"))
            .limit(venue.schedule().publishers())
            .toList();
    connections.forEach(
        each -> Threads.await(each.submit(Command.of("PING")), Redis.REPLY_TIMEOUT));
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<Outcome> onOutcome) {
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
    connections.forEach(Pipeline::close);
    redis.close();
  }

  private Command command(String room, String text) {
    String key = publishing.keyOf(room);
    String body = publishing.bodyOf(room, text);
    if (publishing.via() == Publishing.Via.PUBSUB) {
      return Command.on(key, "PUBLISH", key, body);
    }
    List<Object> trim =
        publishing.streamOf(room).isPresent() ? List.of("MAXLEN", "~", maxlen) : List.of();
    return Command.on(key, "XADD", key, trim, "*", publishing.field(), body);
  }

  private Outcome outcomeOf(@Nullable RedisFailure failure) {
    if (failure == null) {
      return Outcome.ACKNOWLEDGED;
    }
    lastFailure = failure.reason();
    return failure.kind() == RedisFailure.Kind.UNANSWERED ? Outcome.UNKNOWN : Outcome.FAILED;
  }
}
