package dev.fanoutbench.redis;

import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs commands from any thread, in order, on its own thread. Commands queued during one round trip
 * are sent together in the next. Results complete on that thread, and never exceptionally.
 */
public final class CommandPipeline implements AutoCloseable {
  private static final long MAX_QUEUED_BYTES = 32 << 20;
  private static final long BUSY_BYTES = 4 << 20;
  private static final long MAX_BATCH_BYTES = 1 << 20;
  private static final int COMMAND_OVERHEAD_BYTES = 512;
  private static final Duration KEEP_ALIVE = Duration.ofMillis(500);
  private static final Duration CLOSE_TIMEOUT = Duration.ofMillis(500);

  private record Queued(
      Command command,
      @Nullable Supplier<Command> substitute,
      long weight,
      CompletableFuture<Reply> reply) {}

  private final String name;
  private final RoutingSession session;
  private final Duration resendFor;
  private final int maxBatchCommands;
  private final Deque<Queued> queue = new ArrayDeque<>();
  private @Nullable Thread thread;
  private long queuedBytes;
  private volatile boolean closed;
  private volatile boolean reachable = true;

  /** Creates a pipeline that sends each command once. It connects when first used. */
  public CommandPipeline(RedisClient redis, String name) {
    this(redis, name, Duration.ZERO);
  }

  /** Creates a pipeline that resends unanswered commands, in order, for up to {@code resendFor}. */
  public CommandPipeline(RedisClient redis, String name, Duration resendFor) {
    this(redis, name, resendFor, Integer.MAX_VALUE);
  }

  private CommandPipeline(
      RedisClient redis, String name, Duration resendFor, int maxBatchCommands) {
    this.maxBatchCommands = maxBatchCommands;
    this.name = name;
    this.session = redis.session(/* migrationWait= */ Duration.ZERO);
    this.resendFor = resendFor;
  }

  /** Creates a pipeline with small batches, for large replies: a batch's are all held in memory. */
  public static CommandPipeline forPages(RedisClient redis, String name, int pagesPerBatch) {
    return new CommandPipeline(redis, name, Duration.ZERO, pagesPerBatch);
  }

  /** Queues a command. Never blocks: if the queue is full, the command fails as not sent. */
  public CompletableFuture<Reply> submit(Command command) {
    return submit(command, null);
  }

  /**
   * Queues a multi-key command, which Redis may refuse while the slot migrates. If this pipeline
   * resends, the single-key substitute then runs in its place, at most once.
   */
  public synchronized CompletableFuture<Reply> submit(
      Command command, @Nullable Supplier<Command> substitute) {
    if (closed || queuedBytes > MAX_QUEUED_BYTES) {
      return CompletableFuture.completedFuture(
          Reply.failed(
              RedisFailure.Kind.NOT_SENT, closed ? "closed" : "too many commands wait for Redis"));
    }
    if (thread == null) {
      thread = Threads.start(name, this::run);
    }
    long weight = command.size() + COMMAND_OVERHEAD_BYTES;
    var queued = new Queued(command, substitute, weight, new CompletableFuture<>());
    queue.add(queued);
    queuedBytes += queued.weight;
    if (queue.size() == 1) {
      notifyAll();
    }
    return queued.reply;
  }

  /** Whether several round trips' worth of commands are queued. */
  public synchronized boolean isBusy() {
    return queuedBytes > BUSY_BYTES;
  }

  /** Whether Redis answered this pipeline's last batch or ping. */
  public boolean isReachable() {
    return reachable;
  }

  /** Gives queued commands half a second to finish, and fails the rest. */
  @Override
  public void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      running = thread;
      notifyAll();
    }
    if (running != null) {
      Threads.join(running, CLOSE_TIMEOUT);
    }
    session.close();
  }

  private void run() {
    while (!isDone()) {
      List<Queued> batch = takeBatch();
      if (batch.isEmpty()) {
        reachable = !closed && session.pingMasters();
        continue;
      }
      List<Reply> replies = send(batch);
      reachable = replies.stream().noneMatch(CommandPipeline::gotNoAnswer);
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).reply.complete(replies.get(i));
      }
    }
  }

  private synchronized boolean isDone() {
    return closed && queue.isEmpty();
  }

  private synchronized List<Queued> takeBatch() {
    Threads.await(this, () -> closed || !queue.isEmpty(), KEEP_ALIVE);
    List<Queued> batch = new ArrayList<>();
    long bytes = 0;
    while (bytes < MAX_BATCH_BYTES && batch.size() < maxBatchCommands && !queue.isEmpty()) {
      bytes += queue.element().weight;
      batch.add(queue.remove());
    }
    queuedBytes -= bytes;
    return batch;
  }

  private List<Reply> send(List<Queued> batch) {
    long deadline = System.nanoTime() + resendFor.toNanos();
    List<Reply> replies = session.exchange(batch.stream().map(Queued::command).toList());
    if (resendFor.isZero() || replies.stream().allMatch(Reply::succeeded)) {
      return replies;
    }
    Map<Integer, Command> substitutes = new HashMap<>();
    while (deadline - System.nanoTime() > 0 && !closed) {
      List<Integer> toResend =
          IntStream.range(0, batch.size())
              .filter(i -> mayResend(replies.get(i), substitutes.containsKey(i)))
              .boxed()
              .toList();
      if (toResend.isEmpty()) {
        break;
      }
      if (!substitute(batch, toResend, replies, substitutes)) {
        LockSupport.parkNanos(RedisClient.RETRY_DELAY.toNanos());
      }
      List<Reply> again =
          session.exchange(
              toResend.stream()
                  .map(i -> substitutes.getOrDefault(i, batch.get(i).command))
                  .toList());
      for (int i = 0; i < toResend.size(); i++) {
        // A later failure says nothing about an earlier attempt that may have run.
        if (again.get(i).succeeded()
            || !replies.get(toResend.get(i)).failedAs(RedisFailure.Kind.UNANSWERED)) {
          replies.set(toResend.get(i), again.get(i));
        }
      }
    }
    return replies;
  }

  /**
   * Adds the substitutes of commands that met a migration, and returns whether there were any. A
   * command that may have run must wait for the migration's end, and nothing may overtake it.
   */
  private static boolean substitute(
      List<Queued> batch, List<Integer> toResend, List<Reply> replies, Map<Integer, Command> into) {
    if (toResend.stream().anyMatch(i -> replies.get(i).failedAs(RedisFailure.Kind.UNANSWERED))) {
      return false;
    }
    int before = into.size();
    for (int i : toResend) {
      Supplier<Command> substitute = batch.get(i).substitute;
      if (substitute != null && replies.get(i).isError("TRYAGAIN")) {
        into.put(i, substitute.get());
      }
    }
    return into.size() > before;
  }

  private static boolean mayResend(Reply reply, boolean substituted) {
    return reply.failedAs(RedisFailure.Kind.NOT_SENT)
        || reply.isError("TRYAGAIN")
        || MasterConnection.isRefusedByReplica(reply)
        || (reply.failedAs(RedisFailure.Kind.UNANSWERED) && !substituted);
  }

  private static boolean gotNoAnswer(Reply reply) {
    RedisFailure failure = reply.failure();
    return failure != null
        && failure.kind() != RedisFailure.Kind.REJECTED
        && !failure.lacksReplicas();
  }
}
