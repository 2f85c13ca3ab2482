package dev.fanoutbench.workers.api;

import static java.util.stream.Collectors.toCollection;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.workers.stream.ChannelMessage;
import dev.fanoutbench.workers.stream.StreamEntry;
import dev.fanoutbench.workers.stream.StreamKeys;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Sends jobs straight to Redis. Thread-safe. */
public final class Producer implements AutoCloseable {
  private final JobQueue queue;
  private final List<Object> trimming;
  private final RedisClient redis;
  private final RoutingSession session;

  private Producer(JobQueue queue, List<Object> trimming) throws IOException {
    this.queue = queue;
    this.trimming = trimming;
    this.redis = queue.connect();
    this.session = redis.session();
    if (queue.transport() != Transport.STREAM) {
      redis.warnIfChannelsAreShared();
    }
  }

  /** Connects a producer that never trims the streams. */
  public static Producer connect(JobQueue queue) throws IOException {
    return new Producer(queue, List.of());
  }

  /**
   * Connects a producer that trims each stream to about {@code maxlen} entries, whether or not the
   * older ones have been read.
   */
  public static Producer connect(JobQueue queue, long maxlen) throws IOException {
    if (maxlen < 1) {
      throw new IllegalArgumentException("maxlen must be at least 1");
    }
    return new Producer(queue, List.of("MAXLEN", "~", maxlen));
  }

  /**
   * Sends a job, and returns when Redis has accepted it, and any {@link JobQueue#withReplicas
   * replicas} have it too. After an IOException, Redis may or may not have the job; sending it
   * again under the same key is safe.
   */
  public void send(NewJob job) throws IOException {
    send(List.of(job));
  }

  /**
   * Sends jobs in order, with one round trip for about each half megabyte. After an IOException,
   * Redis may have any of them.
   */
  public synchronized void send(List<NewJob> jobs) throws IOException {
    for (List<NewJob> batch : JobBatches.of(jobs, Producer::size)) {
      List<Reply> replies = sendBatch(batch);
      for (int i = 0; i < batch.size(); i++) {
        RedisFailure failure = replies.get(i).failure();
        if (failure != null) {
          throw new IOException(
              "cannot send to %s: %s (at the job %s)"
                  .formatted(queue.name(), failure.reason(), batch.get(i).key()),
              failure);
        }
      }
    }
  }

  /** Sends jobs in one round trip, and returns the reply to each. */
  synchronized List<Reply> sendBatch(List<NewJob> jobs) {
    List<Command> commands = jobs.stream().map(this::command).collect(toCollection(ArrayList::new));
    if (queue.transport() == Transport.WAKE_UP) {
      jobs.stream()
          .map(job -> queue.streamOf(job.entity()))
          .distinct()
          .forEach(
              stream ->
                  commands.add(Command.on(stream, "PUBLISH", StreamKeys.wakeUps(stream), "")));
    }
    // A failed wake-up is ignored, because the worker also polls.
    return session.exchange(commands).subList(0, jobs.size());
  }

  /** Whether the server of a job's stream answers a harmless write: XDEL of an impossible ID. */
  synchronized boolean answersWrites(NewJob job) {
    String stream = queue.streamOf(job.entity());
    Reply reply = session.call(Command.on(stream, "XDEL", stream, "0-0"));
    return reply.succeeded() || reply.isError("NOPERM");
  }

  @Override
  public void close() {
    session.close();
    redis.close();
  }

  String queueName() {
    return queue.name();
  }

  /** Returns the job's size in characters, each of which takes at most three bytes. */
  private static long size(NewJob job) {
    return (long) job.key().length() + job.entity().length() + job.data().length();
  }

  private Command command(NewJob job) {
    String stream = queue.streamOf(job.entity());
    return queue.transport() == Transport.PUBSUB
        ? Command.on(
            stream, "PUBLISH", stream, ChannelMessage.of(job.key(), job.entity(), job.data()))
        : Command.on(
                stream,
                "XADD",
                stream,
                trimming,
                "*",
                StreamEntry.KEY,
                job.key(),
                StreamEntry.ENTITY,
                job.entity(),
                StreamEntry.DATA,
                job.data())
            .withConfirmation(queue.confirmation());
  }
}
