package dev.fanoutbench.workers.api;

import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.workers.consume.ChannelConsumer;
import dev.fanoutbench.workers.consume.ConsumerOptions;
import dev.fanoutbench.workers.consume.JobConsumer;
import dev.fanoutbench.workers.consume.StreamConsumer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A member of a consumer group. It keeps the JVM alive until it is closed, which SIGTERM also does.
 *
 * <pre>{@code
 * Worker.builder(JobQueue.of("redis://localhost", "orders"), "billing", job -> bill(job.data())).start();
 * }</pre>
 */
public final class Worker implements AutoCloseable {
  private final RedisClient redis;
  private final ChannelSubscriber channels;
  private final RoutingSession marks;
  private final ProblemReporter problems;
  private final SerialJobExecutor executor;
  private final String queueName;
  private final Duration stopTimeout;
  private final List<JobConsumer> consumers = new ArrayList<>();
  private final List<Thread> threads = new ArrayList<>();
  private final Thread shutdownHook = new Thread(this::close, "fanout-worker-signal");
  private boolean closed;

  private Worker(Builder settings, RedisClient redis) {
    this.redis = redis;
    channels = new ChannelSubscriber(redis, /* sharded= */ false);
    marks = redis.session();
    problems = new ProblemReporter(settings.listener);
    queueName = settings.queue.name();
    stopTimeout = settings.stopTimeout;
    executor =
        new SerialJobExecutor(
            queueName,
            settings.group,
            settings.markLifetime == null
                ? settings.handler
                : new RedisDedupingHandler(marks, settings.markLifetime, settings.handler),
            problems);
    for (String stream : settings.streams) {
      consumers.add(
          settings.queue.transport() == Transport.PUBSUB
              ? new ChannelConsumer(channels, stream, executor)
              : new StreamConsumer(redis, channels, stream, settings.options(), executor));
    }
  }

  /** Returns a builder. Each group gets every job, and the workers of one group share the jobs. */
  public static Builder builder(JobQueue queue, String group, Handler handler) {
    return new Builder(queue, group, handler);
  }

  /** Returns how often the handler has returned normally. */
  public long handled() {
    return executor.handled();
  }

  /** Returns the number of problems of a kind so far. */
  public long problems(Problem.Kind kind) {
    return problems.count(kind);
  }

  /**
   * Stops taking jobs, and finishes and acknowledges those already taken. The handler must not call
   * this method.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    consumers.forEach(JobConsumer::stop);
    executor.stop();
    long deadline = System.nanoTime() + stopTimeout.toNanos();
    threads.forEach(thread -> Threads.join(thread, Duration.ofNanos(deadline - System.nanoTime())));
    if (threads.stream().anyMatch(Thread::isAlive)) {
      problems.add(
          Problem.Kind.UNFINISHED, queueName, "", "still busy after " + Units.format(stopTimeout));
    }
    executor.abandon();
    consumers.forEach(JobConsumer::close);
    threads.forEach(Thread::interrupt);
    marks.close();
    channels.close();
    redis.close();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The JVM is shutting down, and the hook will find the worker closed.
    }
  }

  private synchronized void start(boolean closesOnShutdown) throws IOException {
    try {
      consumers.forEach(JobConsumer::open);
    } catch (RedisFailure failure) {
      close();
      throw new IOException("cannot work on " + queueName + ": " + failure.reason(), failure);
    }
    if (closesOnShutdown) {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    }
    for (JobConsumer jobConsumer : consumers) {
      Thread thread = new Thread(jobConsumer::run, "fanout-worker");
      thread.setDaemon(false);
      threads.add(thread);
      thread.start();
    }
  }

  /** A worker's settings. Each method rejects a bad value with an IllegalArgumentException. */
  public static final class Builder {
    private static final int MAX_COUNT = 100_000;

    private final JobQueue queue;
    private final String group;
    private final Handler handler;
    private List<String> streams;
    private String name = "worker-" + UUID.randomUUID().toString().substring(0, 8);
    private boolean fromStart;
    private Ack ack = Ack.AFTER;
    private int count = 512;
    private Duration block = Duration.ofSeconds(1);
    private Duration poll = Duration.ofSeconds(1);
    private Duration claimIdle = Duration.ofSeconds(30);
    private int maxDeliveries = 5;
    private @Nullable Duration markLifetime;
    private Duration stopTimeout = Duration.ofSeconds(20);
    private boolean closesOnShutdown = true;
    private Consumer<Problem> listener = ProblemReporter.LOGGING;

    private Builder(JobQueue queue, String group, Handler handler) {
      this.queue = queue;
      this.group = requireName("the group", group);
      this.handler = handler;
      this.streams = queue.streams();
    }

    /**
     * Sets the worker's consumer name, which no other running worker of the group may have. A
     * worker that restarts under its old name resumes its pending jobs at once. Default: a random
     * name.
     */
    public Builder name(String consumer) {
      name = requireName("the worker", consumer);
      return this;
    }

    /**
     * Makes a group that does not exist yet start at the stream's oldest entry, instead of the next
     * new one.
     */
    public Builder fromStart() {
      fromStart = true;
      return this;
    }

    /** Sets the partitions that this worker reads, numbered from 0. Default: all. */
    public Builder owns(int... partitions) {
      int last = queue.streams().size() - 1;
      if (partitions.length == 0
          || IntStream.of(partitions).anyMatch(each -> each < 0 || each > last)) {
        throw new IllegalArgumentException("a worker must own some of the partitions 0 to " + last);
      }
      streams = IntStream.of(partitions).distinct().mapToObj(queue.streams()::get).toList();
      return this;
    }

    /** Sets when a job is acknowledged. Default: after the handler. */
    public Builder ack(Ack when) {
      ack = when;
      return this;
    }

    /** Sets the highest COUNT of a read; a slow handler gets fewer jobs. Default: 512. */
    public Builder count(int entries) {
      count = requireCount("count", entries);
      return this;
    }

    /** Sets the longest BLOCK of a read. Default: 1 s, which is also the cap. */
    public Builder block(Duration time) {
      block = requireAtLeast("block", time, Duration.ofMillis(1));
      return this;
    }

    /** Sets how long to wait for a wake-up before reading anyway. Default: 1 s. */
    public Builder poll(Duration time) {
      poll = requireAtLeast("poll", time, Duration.ofMillis(1));
      return this;
    }

    /**
     * Sets how long a job may be pending before it is delivered again. The time must exceed the
     * handler's longest run. Default: 30 s.
     */
    public Builder claimIdle(Duration time) {
      claimIdle = requireAtLeast("claim-idle", time, Duration.ofMillis(1));
      return this;
    }

    /**
     * Sets the number of deliveries after which a job goes to the dead-letter stream. Deliveries
     * that meet an outage do not count. Default: 5.
     */
    public Builder maxDeliveries(int deliveries) {
      maxDeliveries = requireCount("max-deliveries", deliveries);
      return this;
    }

    /**
     * Skips duplicates by running {@code SET NX EX} before the handler. A crash in the handler then
     * loses the job, which cannot happen with {@link Effects#once}.
     */
    public Builder markBeforeEffect(Duration lifetime) {
      markLifetime = requireAtLeast("a mark's lifetime", lifetime, Duration.ofSeconds(1));
      return this;
    }

    /** Sets how long {@link Worker#close} waits for the jobs in flight. Default: 20 s. */
    public Builder stopTimeout(Duration time) {
      stopTimeout = requireAtLeast("stop-timeout", time, Duration.ofMillis(1));
      return this;
    }

    /** Installs no shutdown hook, for a program that closes its parts in its own order. */
    public Builder withoutShutdownHook() {
      closesOnShutdown = false;
      return this;
    }

    /** Sets the problem listener, which runs on the worker's threads. Default: an SLF4J warning. */
    public Builder onProblem(Consumer<Problem> action) {
      listener = action;
      return this;
    }

    /**
     * Starts the worker, and returns once its group exists. Throws if Redis cannot be reached or
     * refuses a command.
     */
    public Worker start() throws IOException {
      Worker worker = new Worker(this, queue.connect());
      worker.start(closesOnShutdown);
      return worker;
    }

    private ConsumerOptions options() {
      return new ConsumerOptions(
          group,
          name,
          fromStart ? "0" : "$",
          count,
          block,
          Optional.of(poll).filter(any -> queue.transport() == Transport.WAKE_UP),
          claimIdle,
          maxDeliveries,
          ack == Ack.BEFORE,
          ack == Ack.AFTER,
          queue.streams().size() > 1);
    }

    private static String requireName(String what, String name) {
      if (name.isEmpty()) {
        throw new IllegalArgumentException(what + " needs a name");
      }
      return name;
    }

    private static int requireCount(String what, int value) {
      if (value < 1 || value > MAX_COUNT) {
        throw new IllegalArgumentException(what + " must be from 1 to " + MAX_COUNT);
      }
      return value;
    }

    private static Duration requireAtLeast(String what, Duration time, Duration min) {
      if (time.compareTo(min) < 0) {
        throw new IllegalArgumentException(what + " must be at least " + Units.format(min));
      }
      return time;
    }
  }
}
