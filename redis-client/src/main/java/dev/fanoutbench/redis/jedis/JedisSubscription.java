package dev.fanoutbench.redis.jedis;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.HelloReply;
import dev.fanoutbench.redis.PubSubConnection;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;

/**
 * A Jedis connection in Pub/Sub mode, with a thread that reads it. JedisPubSub is not used: it ends
 * with its last channel and at the first error.
 */
final class JedisSubscription implements PubSubConnection {
  /**
   * The verb of a request whose reply does not name it. Such replies are matched by their order.
   */
  private static final String PLAIN = "";

  private record Request(String verb, String channel, CompletableFuture<Reply> done) {}

  private final DuplexConnection connection;
  private final Listener listener;
  private final Queue<Request> unanswered = new ConcurrentLinkedQueue<>();

  JedisSubscription(DuplexConnection connection, Listener listener) {
    this.connection = connection;
    this.listener = listener;
    connection.setSoTimeout(0);
    Threads.start("fanout-jedis-subscription", this::readUntilClosed);
  }

  @Override
  public CompletableFuture<Void> subscribe(String channel, boolean sharded) {
    String verb = sharded ? "ssubscribe" : "subscribe";
    return send(verb, channel, Command.of(verb, channel));
  }

  @Override
  public CompletableFuture<Void> unsubscribe(String channel, boolean sharded) {
    String verb = sharded ? "sunsubscribe" : "unsubscribe";
    return send(verb, channel, Command.of(verb, channel));
  }

  @Override
  public CompletableFuture<Void> ping() {
    return send(PLAIN, "", Command.of("PING"));
  }

  @Override
  public CompletableFuture<HelloReply> hello() {
    return ask("hello", "", Command.of("HELLO", 3)).thenApply(HelloReply::of);
  }

  @Override
  public CompletableFuture<Void> enableTracking() {
    return send(PLAIN, "", Command.of("CLIENT", "TRACKING", "ON"));
  }

  @Override
  public CompletableFuture<Void> track(List<String> keys) {
    return send(PLAIN, "", Command.of("EXISTS", keys));
  }

  @Override
  public boolean isOpen() {
    return !connection.isAborted();
  }

  @Override
  public void close() {
    connection.abort();
  }

  private CompletableFuture<Void> send(String verb, String channel, Command command) {
    return CompletableFuture.allOf(ask(verb, channel, command));
  }

  private CompletableFuture<Reply> ask(String verb, String channel, Command command) {
    Request request = new Request(verb, channel, new CompletableFuture<>());
    unanswered.add(request);
    try {
      connection.write(List.of(command));
    } catch (JedisConnectionException e) {
      close();
      request.done.completeExceptionally(e);
    }
    return request.done;
  }

  private void readUntilClosed() {
    try {
      while (!connection.isAborted()) {
        readOne();
      }
    } catch (JedisConnectionException lost) {
      // The subscription's owner sees that it is no longer open.
    } finally {
      close();
    }
  }

  private void readOne() {
    Object value;
    try {
      value = connection.getUnflushedObject();
    } catch (JedisDataException error) {
      Request refused = unanswered.poll();
      if (refused != null) {
        refused.done.completeExceptionally(error);
      }
      return;
    }
    // Only HELLO is answered with a map, which Jedis gives as a list of entries.
    if (value instanceof List<?> list && !list.isEmpty() && list.get(0) instanceof Map.Entry) {
      List<Object> pairs = new ArrayList<>();
      for (Object element : list) {
        Map.Entry<?, ?> entry = (Map.Entry<?, ?>) element;
        Collections.addAll(pairs, entry.getKey(), entry.getValue());
      }
      answer("hello", "", new Reply(pairs));
    } else {
      dispatch(new Reply(value));
    }
  }

  private void dispatch(Reply reply) {
    if (!reply.isArray()) {
      answer(PLAIN, "", reply);
    } else if (reply.at(0).text().equals("invalidate")) {
      listener.invalidated(reply.at(1).isNil() ? null : reply.at(1).texts());
    } else {
      String verb = reply.at(0).text();
      String channel = reply.at(1).text();
      switch (verb) {
        case "message", "smessage" -> listener.message(channel, reply.at(2).bytes());
        case "pong" -> answer(PLAIN, "", reply); // PING's reply on a RESP2 subscription.
        case "sunsubscribe" -> {
          listener.dropped(channel);
          answer(verb, channel, reply);
        }
        default -> answer(verb, channel, reply);
      }
    }
  }

  private void answer(String verb, String channel, Reply reply) {
    Request oldest = unanswered.peek();
    if (oldest != null && oldest.verb.equals(verb) && oldest.channel.equals(channel)) {
      unanswered.remove().done.complete(reply);
    }
  }
}
