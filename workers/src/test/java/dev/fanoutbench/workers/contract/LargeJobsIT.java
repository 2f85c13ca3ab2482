package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.infra.testing.TestTier;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.workers.api.Ack;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Worker;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A worker with a 256 MB heap drains a backlog larger than its heap, at any job size. */
class LargeJobsIT extends QueueFixture {
  private static final int SMALL = 3000;
  private static final int LARGE = 350;

  @TempDir Path folder;

  /** Prints the name of each job, and the number of its delivery. */
  static final class Program {
    public static void main(String[] arguments) throws Exception {
      JobQueue queue =
          JobQueue.of(arguments[0], arguments[1]).withDriver(Driver.valueOf(arguments[2]));
      Worker.builder(
              queue,
              GROUP,
              job -> System.out.println("job " + job.data().strip() + " " + job.deliveries()))
          .ack(Ack.valueOf(arguments[3]))
          .start();
      new CountDownLatch(1).await();
    }

    private Program() {}
  }

  @BeforeEach
  void createGroup() throws Exception {
    redis = closing(TestRedis.start(Map.of("maxmemory", "1gb")));
    redis.call("XGROUP", "CREATE", key, GROUP, "0", "MKSTREAM");
  }

  static Stream<Driver> drivers() {
    return TestTier.LONG ? Stream.of(Driver.values()) : Stream.of(Driver.JEDIS);
  }

  @ParameterizedTest
  @MethodSource("drivers")
  void largeJobsAfterSmallOnesAreDoneInOrderAtTheirFirstDelivery(Driver driver) throws Exception {
    add(numbers(SMALL));
    for (int i = SMALL; i < SMALL + LARGE; i++) {
      add(i + " ".repeat(900 << 10));
    }

    ChildProcess worker = startWorker(driver, Ack.AFTER);

    assertThat(awaitJobs(worker, SMALL + LARGE))
        .isEqualTo(IntStream.range(0, SMALL + LARGE).mapToObj(i -> "job " + i + " 1").toList());
    awaitAllAcknowledged();
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({"LETTUCE, AFTER, 0", "JEDIS, AFTER, 100", "JEDIS, BEFORE, 0", "LETTUCE, BEFORE, 100"})
  void aJobThatTheHeapCannotHoldIsDeadLetteredWholeAndBlocksNothing(
      Driver driver, Ack ack, int jobsBefore) throws Exception {
    add(numbers(jobsBefore));
    redis.call("EVAL", "redis.call('XADD', KEYS[1], '*', 'data', string.rep('x', 6e7))", 1, key);
    add("last");

    ChildProcess worker = startWorker(driver, ack);

    assertThat(awaitJobs(worker, jobsBefore + 1)).endsWith("job last 1");
    awaitAllAcknowledged();
    Reply letter = redis.call("XRANGE", "{" + key + "}:dead", "-", "+").at(0).at(1);
    assertThat(letter.field("dead:error").text()).startsWith("it has 60000004 bytes");
    assertThat(letter.field("data").bytes().length).isEqualTo(60_000_000);
  }

  private ChildProcess startWorker(Driver driver, Ack ack) throws Exception {
    List<String> command = new ArrayList<>(JvmCommand.of(Program.class, 256, folder));
    command.addAll(List.of(redis.url(), key, driver.name(), ack.name()));
    ChildProcess child =
        TestRedis.workspace().start("worker", command, Map.of(), folder.resolve("log"));
    closing(child::kill);
    return child;
  }

  private static List<String> awaitJobs(ChildProcess worker, int count) throws Exception {
    worker.awaitReady(
        () -> worker.lastLogLines(1).stream().anyMatch(line -> line.startsWith("job ")));
    eventually().until(() -> !worker.isAlive() || jobsOf(worker).size() >= count);
    assertThat(worker.isAlive()).as(worker.logTail()).isTrue();
    return jobsOf(worker);
  }

  private static List<String> jobsOf(ChildProcess worker) throws Exception {
    return Files.readAllLines(worker.log()).stream()
        .filter(line -> line.startsWith("job "))
        .toList();
  }
}
