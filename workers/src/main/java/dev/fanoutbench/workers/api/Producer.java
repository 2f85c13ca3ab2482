package dev.fanoutbench.workers.api;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Redis;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.redis.Session;
import dev.fanoutbench.workers.stream.Entry;
import dev.fanoutbench.workers.stream.Message;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sends jobs straight to Redis. Thread-safe. */
public final class Producer implements AutoCloseable {
  private final JobQueue queue;
  private final List<Object> trimming;
  private final Redis redis;
  private final Session session;

  private Producer(JobQueue queue, List<Object> trimming) throws IOException {
    this.queue = queue;
    this.trimming = trimming;
    this.redis = queue.connect();
    this.session = redis.session();
  }

  /** It trims nothing. */
  public static Producer connect(JobQueue queue) throws IOException {
    return new Producer(queue, List.of());
  }

  /**
   * It keeps about {@code maxlen} entries in each stream, whether or not the older ones have been
   * read.
   */
  public static Producer connect(JobQueue queue, long maxlen) throws IOException {
    if (maxlen < 1) {
      throw new IllegalArgumentException("maxlen must be at least 1");
    }
    return new Producer(queue, List.of("MAXLEN", "~", maxlen));
  }

  /**
   * Returns when Redis has the job. After an IOException it may have it or not; sending it again
   * under the same key is safe.
   */
  public void send(NewJob job) throws IOException {
    send(List.of(job));
  }

  /**
   * Several jobs, in order and in one round trip. After an IOException, Redis may have any of them.
   */
  public synchronized void send(List<NewJob> jobs) throws IOException {
    List<Command> commands = jobs.stream().map(this::command).collect(toCollection(ArrayList::new));
    if (queue.transport() == Transport.WAKE_UP) {
      jobs.stream()
          .map(job -> queue.streamOf(job.entity()))
          .distinct()
          .forEach(
              stream ->
                  commands.add(Command.on(stream, "PUBLISH", StreamKeys.wakeUps(stream), "")));
    }
    try {
      // The poll makes up for a wake-up that fails.
      session.exchange(commands).subList(0, jobs.size()).forEach(Reply::check);
    } catch (RedisFailure failure) {
      throw new IOException("cannot send to " + queue.name() + ": " + failure.reason(), failure);
    }
  }

  @Override
  public void close() {
    session.close();
    redis.close();
  }

  String queueName() {
    return queue.name();
  }

  private Command command(NewJob job) {
    String stream = queue.streamOf(job.entity());
    return queue.transport() == Transport.PUBSUB
        ? Command.on(stream, "PUBLISH", stream, Message.of(job.key(), job.entity(), job.data()))
        : Command.on(
            stream,
            "XADD",
            stream,
            trimming,
            "*",
            Entry.KEY,
            job.key(),
            Entry.ENTITY,
            job.entity(),
            Entry.DATA,
            job.data());
  }
}
