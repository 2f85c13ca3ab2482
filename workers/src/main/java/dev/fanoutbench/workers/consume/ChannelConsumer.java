package dev.fanoutbench.workers.consume;

import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.stream.ChannelMessage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Consumes jobs from a Pub/Sub channel. A job that is missed or that fails is lost. */
public final class ChannelConsumer implements JobConsumer, ChannelSubscriber.Listener {
  private static final long MAX_WAITING_BYTES = 32 << 20;
  private static final int OVERHEAD_BYTES = 64;
  private static final Duration SUBSCRIBE_TIMEOUT = Duration.ofSeconds(10);

  private final ChannelSubscriber channels;
  private final String channel;
  private final JobExecutor executor;
  private final Deque<byte[]> waiting = new ArrayDeque<>();
  private long waitingBytes;
  private boolean subscribed;
  private boolean stopping;
  private String lastFailure = "Redis does not answer";

  public ChannelConsumer(ChannelSubscriber channels, String channel, JobExecutor executor) {
    this.channels = channels;
    this.channel = channel;
    this.executor = executor;
  }

  @Override
  public synchronized void open() {
    var unused = channels.listen(channel, this);
    if (!Threads.await(this, () -> subscribed, SUBSCRIBE_TIMEOUT)) {
      throw new RedisFailure(RedisFailure.Kind.NOT_SENT, lastFailure);
    }
  }

  @Override
  public void run() {
    for (Optional<byte[]> next = take(); next.isPresent(); next = take()) {
      // The executor has already reported any failure, and there is no second delivery.
      HandlerResult result =
          executor.handle(channel, ChannelMessage.entry(next.get()), JobDelivery.untracked(1));
      if (result instanceof HandlerResult.Postponed) {
        executor.dropped(channel);
      }
    }
  }

  @Override
  public synchronized void stop() {
    stopping = true;
    notifyAll();
  }

  @Override
  public synchronized void close() {
    waiting.forEach(message -> executor.dropped(channel));
    waiting.clear();
  }

  @Override
  public synchronized void subscribed() {
    subscribed = true;
    notifyAll();
  }

  @Override
  public synchronized void lost(String reason) {
    lastFailure = reason;
    executor.redisFailed(channel, "jobs are being missed: " + reason);
  }

  @Override
  public synchronized void message(byte[] text) {
    if (stopping || waitingBytes > MAX_WAITING_BYTES) {
      executor.dropped(channel);
      return;
    }
    waiting.add(text);
    waitingBytes += text.length + OVERHEAD_BYTES;
    notifyAll();
  }

  /** Waits for the next message. Empty once the consumer is stopped and its queue is drained. */
  private synchronized Optional<byte[]> take() {
    while (!stopping && waiting.isEmpty()) {
      Threads.await(this, () -> stopping || !waiting.isEmpty(), SUBSCRIBE_TIMEOUT);
    }
    Optional<byte[]> next = Optional.ofNullable(waiting.poll());
    next.ifPresent(text -> waitingBytes -= text.length + OVERHEAD_BYTES);
    return next;
  }
}
