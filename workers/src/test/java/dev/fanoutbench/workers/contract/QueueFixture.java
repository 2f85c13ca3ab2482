package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.Job;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives each test its own stream, and closes its workers afterwards. */
@Execution(ExecutionMode.CONCURRENT)
abstract class QueueFixture {
  static final String GROUP = "billing";
  static final Duration SOON = Duration.ofMillis(50);
  static final Duration NEVER = Duration.ofHours(1);

  final String key = "jobs-" + UUID.randomUUID();
  final List<String> done = new CopyOnWriteArrayList<>();
  final List<Problem> problems = new CopyOnWriteArrayList<>();
  TestRedis redis;

  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  @BeforeEach
  void findRedis() throws Exception {
    redis = TestRedis.shared();
  }

  @AfterEach
  void closeResources() throws Exception {
    for (AutoCloseable part : resources) {
      part.close();
    }
  }

  <T extends AutoCloseable> T closing(T part) {
    resources.push(part);
    return part;
  }

  JobQueue queue() {
    return JobQueue.of(redis.url(), key).withDriver(Driver.JEDIS);
  }

  Worker.Builder worker(Handler handler) {
    return worker(queue(), GROUP, handler);
  }

  Worker.Builder worker(JobQueue queue, String group, Handler handler) {
    return Worker.builder(queue, group, handler)
        .block(SOON)
        .claimIdle(NEVER)
        .onProblem(problems::add);
  }

  /** A handler that records each job's data in {@link #done}. */
  void recordJob(Job job) {
    done.add(job.data());
  }

  /** A handler that records each job's data, and throws on the job "bad". */
  void failOnBadJob(Job job) {
    recordJob(job);
    if (job.data().equals("bad")) {
      throw new IllegalStateException("cannot digest it");
    }
  }

  List<String> add(String... data) {
    return Stream.of(data).map(each -> redis.call("XADD", key, "*", "data", each).text()).toList();
  }

  /** Leaves entries pending, as a worker does that dies after its read. */
  List<String> abandon(String consumer, String... data) {
    var unused = redis.server().call("XGROUP", "CREATE", key, GROUP, "$", "MKSTREAM");
    List<String> ids = add(data);
    redis.call("XREADGROUP", "GROUP", GROUP, consumer, "STREAMS", key, ">");
    return ids;
  }

  long pending() {
    return redis.call("XPENDING", key, GROUP).at(0).number();
  }

  List<StreamEntry> deadLetters() {
    return redis.call("XRANGE", "{" + key + "}:dead", "-", "+").list().stream()
        .map(StreamEntry::of)
        .toList();
  }

  List<Problem> problems(Problem.Kind kind) {
    return problems.stream().filter(problem -> problem.kind() == kind).toList();
  }

  void awaitDone(String... data) {
    eventually().untilAsserted(() -> assertThat(done).containsExactly(data));
  }

  void awaitAllAcknowledged() {
    eventually().until(() -> pending() == 0);
  }

  static String[] numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
  }
}
