package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static dev.fanoutbench.infra.testing.TestWaits.letPass;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.workers.api.Ack;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.Job;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.OutageException;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.api.Worker;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An outage of a handler's dependency uses up no deliveries. */
class HandlerOutageIT extends QueueFixture {
  private static final Duration CLAIM_IDLE = Duration.ofMillis(200);

  private final AtomicInteger refusals = new AtomicInteger();
  private volatile boolean down = true;

  private void needDatabase(Job job) {
    if (down) {
      refusals.incrementAndGet();
      throw new IllegalStateException("cannot bill", new SQLException("refused", "08001"));
    }
    failOnBadJob(job);
  }

  private List<Long> deliveryCounts(String stream) {
    return redis.call("XPENDING", stream, GROUP, "-", "+", 1000).list().stream()
        .map(row -> row.at(3).number())
        .toList();
  }

  @Test
  void jobsOutlastALongOutageAndAPoisonJobStillGetsExactlyItsDeliveries() throws Exception {
    closing(worker(this::needDatabase).claimIdle(SOON).maxDeliveries(2).start());
    long startNanos = System.nanoTime();
    add("bad", "good");
    eventually().until(() -> refusals.get() >= 5);

    assertThat(deadLetters()).isEmpty();
    // The pauses between five tries are 100, 200, 400 and 800 ms.
    assertThat(Duration.ofNanos(System.nanoTime() - startNanos))
        .isGreaterThan(Duration.ofMillis(1500));
    assertThat(problems).extracting(Problem::kind).containsExactly(Problem.Kind.DATABASE);
    assertThat(problems.get(0).detail()).contains("refused");
    down = false;
    eventually().until(() -> deadLetters().size() == 1);
    awaitAllAcknowledged();
    assertThat(done).containsExactlyInAnyOrder("bad", "bad", "good");
  }

  @Test
  void workersThatClaimFromEachOtherWhileAPoolTimesOutDeadLetterNothing() throws Exception {
    for (int i = 0; i < 4; i++) {
      closing(
          worker(
                  job -> {
                    if (down) {
                      letPass(CLAIM_IDLE.multipliedBy(6));
                      refusals.incrementAndGet();
                      throw new SQLTransientConnectionException("the pool timed out");
                    }
                    recordJob(job);
                  })
              .claimIdle(CLAIM_IDLE)
              .maxDeliveries(2)
              .start());
    }
    add("x");
    eventually().until(() -> refusals.get() >= 3 || !deadLetters().isEmpty());
    down = false;

    awaitAllAcknowledged();
    assertThat(deadLetters()).isEmpty();
    assertThat(done).contains("x");
  }

  @Test
  void restartsDuringAnOutageCostNoJobOfTheBatchADelivery() throws Exception {
    add(numbers(200));
    for (int restart = 0; restart < 3; restart++) {
      Worker worker =
          closing(
              worker(
                      job -> {
                        if (Integer.parseInt(job.data()) >= 100) {
                          needDatabase(job);
                        }
                      })
                  .name("me")
                  .fromStart()
                  .maxDeliveries(2)
                  .start());
      eventually().until(() -> worker.problems(Problem.Kind.DATABASE) > 0);
      worker.close();
      assertThat(deliveryCounts(key)).containsOnly(0L);
    }
    down = false;
    closing(worker(job -> done.add("" + job.deliveries())).name("me").start());

    eventually().until(() -> done.size() == 100);
    assertThat(done).containsOnly("1");
    assertThat(problems).extracting(Problem::kind).containsOnly(Problem.Kind.DATABASE);
  }

  @Test
  void partitionsWaitTogetherAndKeepTheirOrder() throws Exception {
    JobQueue queue = queue().withPartitions(3);
    List<NewJob> jobs =
        Stream.of(numbers(60)).map(n -> NewJob.of("e" + Integer.parseInt(n) % 10, n)).toList();
    Producer producer = closing(Producer.connect(queue));
    down = false;
    closing(worker(queue, GROUP, this::needDatabase).maxDeliveries(1).start());
    producer.send(jobs.subList(0, 10));
    eventually().until(() -> done.size() == 10);
    down = true;
    producer.send(jobs.subList(10, 60));
    for (String stream : queue.streams()) {
      eventually().untilAsserted(() -> assertThat(deliveryCounts(stream)).containsOnly(0L));
    }
    down = false;

    eventually().until(() -> done.size() == 60);
    for (int entity = 0; entity < 10; entity++) {
      int last = entity;
      assertThat(done.stream().map(Integer::valueOf).filter(n -> n % 10 == last))
          .hasSize(6)
          .isSorted();
    }
  }

  @ParameterizedTest
  @CsvSource({"STREAM, AFTER", "STREAM, BEFORE", "PUBSUB, AFTER"})
  void aHandlerCanDeclareAnOutageOfItsOwn(Transport transport, Ack ack) throws Exception {
    JobQueue queue = queue().withTransport(transport);
    closing(
        worker(
                queue,
                GROUP,
                job -> {
                  if (refusals.incrementAndGet() <= 2) {
                    throw new OutageException("the mail server is down");
                  }
                  recordJob(job);
                })
            .ack(ack)
            .maxDeliveries(1)
            .start());
    closing(Producer.connect(queue)).send(List.of(NewJob.of("e", "a"), NewJob.of("e", "b")));

    awaitDone("a", "b");
    assertThat(problems).extracting(Problem::kind).containsExactly(Problem.Kind.OUTAGE);
  }

  @Test
  void aJobThatIsTrimmedWhileItWaitsIsReportedAndStillDone() throws Exception {
    closing(worker(this::needDatabase).start());
    add("x");
    eventually().until(() -> refusals.get() > 0);
    redis.call("XTRIM", key, "MAXLEN", 0);
    eventually().until(() -> problems(Problem.Kind.TRIMMED).size() == 1);
    down = false;

    awaitDone("x");
  }

  @Test
  void aJobThatHangsForGoodIsStillDeadLettered() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    for (int i = 0; i < 2; i++) {
      closing(
          worker(job -> release.await()).claimIdle(Duration.ofMillis(20)).maxDeliveries(1).start());
    }
    closing(release::countDown);
    add("x");

    eventually().until(() -> deadLetters().size() == 1);
  }

  @Test
  void withAckBeforeAJobThatLosesItsConnectionIsNotRepeated() throws Exception {
    Handler handler =
        job -> {
          recordJob(job);
          if (job.data().equals("mail")) {
            throw new SQLException("the connection was lost", "08006");
          }
        };
    closing(worker(handler).ack(Ack.BEFORE).start());

    add("mail", "next");

    awaitDone("mail", "next");
    assertThat(problems(Problem.Kind.FAILED)).hasSize(1);
  }
}
