package dev.fanoutbench.bench;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Worker;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Jobs per second from a backlog. Compares the worker, with an empty handler, to a loop on the same
 * driver that reads 10 jobs and acknowledges them one by one.
 *
 * <p>This measures the worker's own overhead. A handler that takes longer than a round trip to
 * Redis hides most of the difference.
 */
@BenchmarkMode(Mode.Throughput)
@OutputTimeUnit(TimeUnit.SECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class WorkerBenchmark extends BenchmarkDefaults {
  private static final int JOBS = 10_000;
  private static final int LOOP_COUNT = 10;
  private static final String KEY = "jobs";
  private static final String GROUP = "workers";
  private static final String DATA = ".".repeat(128);
  private static final Command ADD = Command.on(KEY, "XADD", KEY, "*", "data", DATA);

  /** Rewinds the group so that the stream is a backlog again. A new entry wakes a blocked read. */
  private static final String REWIND =
      """
      redis.call('XGROUP', 'SETID', KEYS[1], ARGV[1], 0)
      return redis.call('XADD', KEYS[1], 'MAXLEN', ARGV[2], '*', 'data', ARGV[3])
      """;

  @Param({"worker", "loop"})
  public String consumer;

  @Param({"lettuce", "jedis"})
  public String driver;

  private final Semaphore handled = new Semaphore(0);
  private int handledByWorker;
  private RedisFixture servers;
  private RedisClient redis;
  private RoutingSession session;
  private @Nullable Worker worker;

  @Setup
  public void setUp() throws IOException, InterruptedException {
    if (!List.of("worker", "loop").contains(consumer)) {
      throw new IllegalArgumentException("consumer must be worker or loop");
    }
    servers = new RedisFixture(RedisFixture.STANDALONE);
    redis = servers.connect(driver);
    session = redis.session();
    session.exchange(Collections.nCopies(JOBS, ADD)).forEach(Reply::check);
    call("XGROUP", "CREATE", KEY, GROUP, "$").check();
    if (consumer.equals("worker")) {
      JobQueue queue =
          JobQueue.of(servers.redis.url(), KEY).withDriver(EnumNames.parse(Driver.class, driver));
      worker = Worker.builder(queue, GROUP, job -> count()).start();
    }
  }

  @TearDown
  public void tearDown() {
    Optional.ofNullable(worker).ifPresent(Worker::close);
    session.close();
    redis.close();
    servers.close();
  }

  @Benchmark
  @OperationsPerInvocation(JOBS)
  public void workOffBacklog() throws InterruptedException {
    call("EVAL", REWIND, 1, KEY, GROUP, JOBS, DATA).check();
    if (worker == null) {
      loop();
    } else if (!handled.tryAcquire(1, TimeUnit.MINUTES)) {
      throw new IllegalStateException("the worker did not get every job");
    }
    long deadline = System.nanoTime() + RedisClient.REPLY_TIMEOUT.toNanos();
    while (call("XPENDING", KEY, GROUP).at(0).number() > 0) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("not every job was acknowledged");
      }
    }
  }

  private void loop() {
    for (int done = 0; done < JOBS; ) {
      for (Reply entry :
          call("XREADGROUP", "GROUP", GROUP, "loop", "COUNT", LOOP_COUNT, "STREAMS", KEY, ">")
              .at(0)
              .at(1)
              .list()) {
        done += (int) call("XACK", KEY, GROUP, entry.at(0).text()).number();
      }
    }
  }

  private void count() {
    if (++handledByWorker % JOBS == 0) {
      handled.release();
    }
  }

  private Reply call(Object... arguments) {
    return session.call(Command.on(KEY, arguments));
  }
}
