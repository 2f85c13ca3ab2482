package dev.fanoutbench.workers.api;

import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.workers.database.OutboxTable.Header;
import dev.fanoutbench.workers.database.OutboxTable.Row;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Moves jobs from an outbox to Redis, oldest first, on its own thread. A job is deleted from the
 * outbox once Redis has it, so after a crash it may be sent again, under the same key. A second
 * relay on one queue loses nothing, but sends more duplicates. A row that can never be sent is
 * reported and stays in the outbox, without blocking other rows.
 */
public final class Relay implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private final Outbox outbox;
  private final Producer producer;
  private final ProblemReporter problems;
  private final Thread thread = Threads.named("fanout-relay").newThread(this::run);
  private final OutboxRowValidator validator = new OutboxRowValidator();
  private final OutboxScan scan;

  /** Rows that Redis has, and that the database has not deleted yet. */
  private final List<Row> sent = new ArrayList<>();

  private boolean woken;
  private volatile boolean closed;

  private Relay(Outbox outbox, Producer producer, Consumer<Problem> onProblem) {
    this.outbox = outbox;
    this.producer = producer;
    this.problems = new ProblemReporter(onProblem);
    this.scan = new OutboxScan(outbox.table(), validator::validate, this::reportBadRow);
  }

  /**
   * Starts a relay. It survives Redis and database failures, and reports them to {@code onProblem}.
   */
  public static Relay start(Outbox outbox, Producer producer, Consumer<Problem> onProblem) {
    if (!outbox.queueName().equals(producer.queueName())) {
      throw new IllegalArgumentException(
          "the outbox is for "
              + outbox.queueName()
              + ", and the producer for "
              + producer.queueName());
    }
    Relay relay = new Relay(outbox, producer, onProblem);
    relay.thread.start();
    return relay;
  }

  /**
   * Makes the relay read the outbox now. Call it after a commit to save the job the wait for the
   * next poll, which is at most 100 ms.
   */
  public synchronized void wake() {
    woken = true;
    notifyAll();
  }

  /** Stops the relay. Unsent jobs stay in the outbox, and the producer stays open. */
  @Override
  public void close() {
    closed = true;
    wake();
    Threads.join(thread, STOP_TIMEOUT);
  }

  private void run() {
    while (!closed) {
      if (!moveOldest()) {
        awaitWakeUp();
      }
    }
  }

  /** Moves the oldest rows to Redis. Returns whether to continue without waiting. */
  private boolean moveOldest() {
    try {
      removeSent();
      OutboxScan.Result oldest = scan.next();
      for (List<Header> batch : JobBatches.of(oldest.sendable(), Header::bytes)) {
        if (!closed) {
          move(batch);
        }
      }
      return oldest.more();
    } catch (RedisFailure failure) {
      problems.add(Problem.Kind.REDIS, outbox.queueName(), "", failure.reason());
    } catch (SQLException | RuntimeException | OutOfMemoryError e) {
      problems.add(Problem.Kind.DATABASE, outbox.queueName(), "", Failures.rootMessage(e));
    }
    return false;
  }

  private void move(List<Header> batch) throws SQLException {
    List<Row> rows = new ArrayList<>();
    List<NewJob> jobs = new ArrayList<>();
    for (Row row : outbox.table().read(batch)) {
      try {
        List<String> fields = row.fields();
        jobs.add(new NewJob(fields.get(0), fields.get(1), fields.get(2)));
        rows.add(row);
      } catch (IllegalArgumentException e) {
        batch.stream()
            .filter(header -> header.id() == row.id())
            .forEach(header -> validator.markUnreadable(header, Failures.rootMessage(e)));
      }
    }
    List<Reply> replies = producer.sendBatch(jobs);
    for (int i = 0; i < replies.size(); i++) {
      if (replies.get(i).succeeded()) {
        sent.add(rows.get(i));
      }
    }
    if (batch.get(0).bytes() > JobBatches.MAX_BYTES
        && replies.stream().anyMatch(Relay::mayBeTooLarge)
        && producer.answersWrites(jobs.get(0))) {
      validator.recordRefusal(batch.get(0));
    }
    removeSent();
    replies.forEach(Reply::check);
  }

  private static boolean mayBeTooLarge(Reply reply) {
    RedisFailure failure = reply.failure();
    return failure != null
        && ((failure.mayHaveRun() && !failure.lacksReplicas()) || failure.is("ERR Protocol error"));
  }

  private void removeSent() throws SQLException {
    if (!sent.isEmpty()) {
      outbox.table().remove(sent);
      sent.clear();
    }
  }

  private void reportBadRow(Header row, String flaw) {
    problems.add(
        Problem.Kind.DATABASE,
        outbox.queueName(),
        Long.toString(row.id()),
        "row %d of job_outbox, with the key \"%s\", cannot be sent and stays there: %s"
            .formatted(row.id(), row.key().replaceAll("\\p{Cc}", "?"), flaw));
  }

  private synchronized void awaitWakeUp() {
    Threads.await(this, () -> woken, POLL);
    woken = false;
  }
}
