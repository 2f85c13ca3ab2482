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
  private final SerialJobExecutor desk;
  private final String queueName;
  private final Duration stopTimeout;
  private final List<JobConsumer> lanes = new ArrayList<>();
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
    desk =
        new SerialJobExecutor(
            queueName,
            settings.group,
            settings.markLifetime == null
                ? settings.handler
                : new MarkingHandler(marks, settings.markLifetime, settings.handler),
            problems);
    for (String stream : settings.streams) {
      lanes.add(
          settings.queue.transport() == Transport.PUBSUB
              ? new ChannelConsumer(channels, stream, desk)
              : new StreamConsumer(redis, channels, stream, settings.options(), desk));
    }
  }

  /** Each group gets every job, and the workers of one group share them. */
  public static Builder builder(JobQueue queue, String group, Handler handler) {
    return new Builder(queue, group, handler);
  }

  /** How often the handler has returned. */
  public long handled() {
    return desk.handled();
  }

  public long problems(Problem.Kind kind) {
    return problems.count(kind);
  }

  /**
   * Takes no more jobs, and finishes and acknowledges those that it has. Not for the handler to
   * call.
   */
  @Override
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    lanes.forEach(JobConsumer::stop);
    desk.stop();
    long deadline = System.nanoTime() + stopTimeout.toNanos();
    threads.forEach(thread -> Threads.join(thread, Duration.ofNanos(deadline - System.nanoTime())));
    if (threads.stream().anyMatch(Thread::isAlive)) {
      problems.add(
          Problem.Kind.UNFINISHED, queueName, "", "still busy after " + Units.format(stopTimeout));
    }
    desk.abandon();
    lanes.forEach(JobConsumer::close);
    threads.forEach(Thread::interrupt);
    marks.close();
    channels.close();
    redis.close();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook finds nothing left to do.
    }
  }

  private synchronized void start(boolean closesOnShutdown) throws IOException {
    try {
      lanes.forEach(JobConsumer::open);
    } catch (RedisFailure failure) {
      close();
      throw new IOException("cannot work on " + queueName + ": " + failure.reason(), failure);
    }
    if (closesOnShutdown) {
      Runtime.getRuntime().addShutdownHook(shutdownHook);
    }
    for (JobConsumer lane : lanes) {
      Thread thread = new Thread(lane::run, "fanout-worker");
      thread.setDaemon(false);
      threads.add(thread);
      thread.start();
    }
  }

  /** A worker's settings. Each refuses a bad value with an IllegalArgumentException. */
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
      this.group = named("the group", group);
      this.handler = handler;
      this.streams = queue.streams();
    }

    /**
     * Its name in the group, which no running worker may share. Under its old name, it takes up its
     * pending jobs at once. Default: a random one.
     */
    public Builder name(String consumer) {
      name = named("the worker", consumer);
      return this;
    }

    /**
     * A group that does not exist yet begins with the stream's oldest entry, and not with the next
     * new one.
     */
    public Builder fromStart() {
      fromStart = true;
      return this;
    }

    /** The partitions that this worker reads, from 0. Default: all. */
    public Builder owns(int... partitions) {
      int last = queue.streams().size() - 1;
      if (partitions.length == 0
          || IntStream.of(partitions).anyMatch(each -> each < 0 || each > last)) {
        throw new IllegalArgumentException("a worker must own some of the partitions 0 to " + last);
      }
      streams = IntStream.of(partitions).distinct().mapToObj(queue.streams()::get).toList();
      return this;
    }

    /** Default: after the handler. */
    public Builder ack(Ack when) {
      ack = when;
      return this;
    }

    /** COUNT of a read, at most; a slow handler is given fewer. Default: 512. */
    public Builder count(int entries) {
      count = within("count", entries);
      return this;
    }

    /** BLOCK of a read, at most. Default, and also the longest that counts: 1 s. */
    public Builder block(Duration time) {
      block = atLeast("block", time, Duration.ofMillis(1));
      return this;
    }

    /** How long to wait for a wake-up before reading anyway. Default: 1 s. */
    public Builder poll(Duration time) {
      poll = atLeast("poll", time, Duration.ofMillis(1));
      return this;
    }

    /**
     * A job that has been pending this long is delivered again. It must exceed the handler's
     * longest time. Default: 30 s.
     */
    public Builder claimIdle(Duration time) {
      claimIdle = atLeast("claim-idle", time, Duration.ofMillis(1));
      return this;
    }

    /**
     * After so many deliveries, a job goes to the dead-letter stream. Those that meet an outage do
     * not count. Default: 5.
     */
    public Builder maxDeliveries(int deliveries) {
      maxDeliveries = within("max-deliveries", deliveries);
      return this;
    }

    /**
     * Skips repeats by {@code SET NX EX} before the handler. A crash in the handler then loses the
     * job, which {@link Effects#once} does not.
     */
    public Builder markBeforeEffect(Duration lifetime) {
      markLifetime = atLeast("a mark's lifetime", lifetime, Duration.ofSeconds(1));
      return this;
    }

    /** How long closing waits for the jobs in flight. Default: 20 s. */
    public Builder stopTimeout(Duration time) {
      stopTimeout = atLeast("stop-timeout", time, Duration.ofMillis(1));
      return this;
    }

    /** For a program that closes its parts in an order of its own. */
    public Builder withoutShutdownHook() {
      closesOnShutdown = false;
      return this;
    }

    /** Called on the worker's threads. Default: a warning through SLF4J. */
    public Builder onProblem(Consumer<Problem> action) {
      listener = action;
      return this;
    }

    /** Returns when the group exists. Throws if Redis cannot be reached, or refuses. */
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

    private static String named(String what, String name) {
      if (name.isEmpty()) {
        throw new IllegalArgumentException(what + " needs a name");
      }
      return name;
    }

    private static int within(String what, int value) {
      if (value < 1 || value > MAX_COUNT) {
        throw new IllegalArgumentException(what + " must be from 1 to " + MAX_COUNT);
      }
      return value;
    }

    private static Duration atLeast(String what, Duration time, Duration least) {
      if (time.compareTo(least) < 0) {
        throw new IllegalArgumentException(what + " must be at least " + Units.format(least));
      }
      return time;
    }
  }
}
