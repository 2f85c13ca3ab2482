package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.hamcrest.Matchers.greaterThanOrEqualTo;

import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.workers.api.Ack;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reading, acknowledging, reclaiming and stopping, on each driver. */
@ParameterizedClass
@EnumSource(Driver.class)
class WorkerIT extends QueueFixture {
  @Parameter Driver driver;

  @Override
  JobQueue queue() {
    return super.queue().withDriver(driver);
  }

  @Test
  void aNewGroupBeginsAtTheEndOrAtTheStartAndEachGroupGetsEveryJob() throws Exception {
    List<String> audited = new CopyOnWriteArrayList<>();
    add("old");
    closing(worker(this::recordJob).start());
    closing(worker(queue(), "audit", job -> audited.add(job.data())).fromStart().start());
    add("new");

    awaitDone("new");
    eventually().untilAsserted(() -> assertThat(audited).containsExactly("old", "new"));
    awaitAllAcknowledged();
  }

  @Test
  void workersOfOneGroupShareTheJobs() throws Exception {
    CountDownLatch bothAtWork = new CountDownLatch(2);
    for (int i = 0; i < 2; i++) {
      closing(
          worker(
                  job -> {
                    bothAtWork.countDown();
                    bothAtWork.await();
                    recordJob(job);
                  })
              .start());
    }
    add(numbers(200));

    eventually().untilAsserted(() -> assertThat(done).containsExactlyInAnyOrder(numbers(200)));
  }

  @ParameterizedTest
  @CsvSource({"AFTER, 1, 0", "BEFORE, 0, 0", "NEVER, 1, 1"})
  void theAckModeDecidesWhenAJobIsAcknowledged(Ack ack, String pendingAtWork, long pendingAfter)
      throws Exception {
    Worker worker = closing(worker(job -> done.add("" + pending())).ack(ack).start());
    add("x");

    awaitDone(pendingAtWork);
    worker.close();
    assertThat(pending()).isEqualTo(pendingAfter);
  }

  @Test
  void aWorkerTakesItsOwnPendingJobsFirstAndThoseOfOthersOnlyWhenIdle() throws Exception {
    abandon("other", "theirs");
    abandon("me", "mine");
    add("new");
    Worker patient =
        closing(worker(job -> done.add(job.data() + job.deliveries())).name("me").start());
    awaitDone("mine2", "new1");
    patient.close();

    closing(worker(job -> done.add(job.data() + job.deliveries())).claimIdle(SOON).start());
    awaitDone("mine2", "new1", "theirs2");
    awaitAllAcknowledged();
  }

  @Test
  void aSlowJobDelaysNoAckAndQueuedJobsClaimedByAnotherWorkerAreSkipped() throws Exception {
    List<String> ids = add(numbers(200));
    List<String> taken = new CopyOnWriteArrayList<>();
    Supplier<List<String>> pendingIds =
        () ->
            redis.call("XPENDING", key, GROUP, "-", "+", 200).list().stream()
                .map(row -> row.at(0).text())
                .toList();
    Handler slowOnce =
        job -> {
          List<String> batch = pendingIds.get();
          if (taken.isEmpty() && batch.size() > 3 && batch.get(1).equals(job.id())) {
            taken.add(batch.get(3));
            redis.call("XCLAIM", key, GROUP, "other", 0, batch.get(3));
            eventually().until(() -> pendingIds.get().get(0).equals(job.id()));
          }
          done.add(job.id());
        };

    closing(worker(slowOnce).fromStart().start());

    eventually().until(() -> done.contains(ids.get(199)));
    assertThat(taken).hasSize(1);
    assertThat(done).isEqualTo(ids.stream().filter(id -> !taken.contains(id)).toList());
  }

  @Test
  void aLongPendingListIsClaimedWhole() throws Exception {
    abandon("other", numbers(1500));
    closing(worker(this::recordJob).claimIdle(SOON).start());

    // Each claimed job takes its own round trips, so wait for progress in steps.
    for (int count = 100; count <= 1500; count += 100) {
      eventually().until(done::size, greaterThanOrEqualTo(count));
    }
    awaitAllAcknowledged();
    assertThat(done).containsExactlyInAnyOrder(numbers(1500));
  }

  @ParameterizedTest
  @ValueSource(strings = {"me", "other"})
  void aPendingEntryThatWasTrimmedIsReported(String owner) throws Exception {
    String gone = abandon(owner, "gone", "kept").get(0);
    redis.call("XTRIM", key, "MAXLEN", 1);
    closing(worker(this::recordJob).name("me").claimIdle(SOON).start());

    awaitDone("kept");
    awaitAllAcknowledged();
    assertThat(problems(Problem.Kind.TRIMMED)).extracting(Problem::id).containsExactly(gone);
  }

  @Test
  void aJobThatKeepsFailingIsDeadLetteredWithItsFieldsAndTheRestFlows() throws Exception {
    byte[] binary = {0, -1, -128};
    Worker worker = closing(worker(this::failOnBadJob).claimIdle(SOON).maxDeliveries(3).start());
    Instant before = Instant.now();
    String id = redis.call("XADD", key, "*", "data", "bad", "blob", binary).text();
    add("good");

    eventually().until(() -> worker.problems(Problem.Kind.DEAD_LETTERED) == 1);
    assertThat(done).containsExactlyInAnyOrder("bad", "bad", "bad", "good");
    awaitAllAcknowledged();
    StreamEntry letter = deadLetters().get(0);
    assertThat(letter.texts())
        .containsAllEntriesOf(
            Map.of(
                "dead:id",
                id,
                "dead:group",
                GROUP,
                "dead:deliveries",
                "3",
                "dead:error",
                "java.lang.IllegalStateException: cannot digest it",
                "data",
                "bad"));
    assertThat(letter.bytes("blob").orElseThrow()).isEqualTo(binary);
    assertThat(Instant.parse(letter.text("dead:time").orElseThrow()))
        .isBetween(before, Instant.now());
  }

  @Test
  void aJobWhoseDeliveriesEndedInCrashesIsNotTriedAgainAndSparesItsBatch() throws Exception {
    String killer = abandon("me", "killer", "innocent").get(0);
    redis.call("XCLAIM", key, GROUP, "me", 0, killer);
    closing(worker(this::recordJob).name("me").maxDeliveries(2).start());

    awaitDone("innocent");
    assertThat(deadLetters())
        .extracting(letter -> letter.texts().get("dead:id"))
        .containsExactly(killer);
  }

  @Test
  void aJobThatCannotBeDeadLetteredStaysPending() throws Exception {
    redis.call("SET", "{" + key + "}:dead", "in the way");
    closing(worker(this::failOnBadJob).maxDeliveries(1).start());
    add("bad", "good");

    awaitDone("bad", "good");
    eventually().until(() -> pending() == 1);
    assertThat(problems(Problem.Kind.REDIS).get(0).detail())
        .contains("cannot dead-letter", "WRONGTYPE");
  }

  @Test
  void aDestroyedGroupIsRecreatedAtItsLastPosition() throws Exception {
    closing(worker(this::recordJob).start());
    add("first");
    awaitDone("first");
    redis.call("XGROUP", "DESTROY", key, GROUP);
    add("second");

    awaitDone("first", "second");
    assertThat(problems(Problem.Kind.GROUP_RECREATED)).hasSize(1);
  }

  @Test
  void closingFinishesAndAcknowledgesTheJobInFlightAndLeavesTheGroup() throws Exception {
    CountDownLatch release = new CountDownLatch(1);
    Worker worker =
        closing(
            worker(
                    job -> {
                      recordJob(job);
                      release.await();
                    })
                .start());
    add("slow", "untouched");
    awaitDone("slow");

    Thread closer = new Thread(worker::close);
    closer.start();
    eventually().until(() -> closer.getState() == Thread.State.TIMED_WAITING);
    release.countDown();
    closer.join();

    assertThat(worker.handled()).isEqualTo(1);
    assertThat(pending()).isZero();
    assertThat(redis.call("XINFO", "CONSUMERS", key, GROUP).list()).isEmpty();
    assertThat(problems).isEmpty();
  }

  @Test
  void aJobThatExceedsTheStopTimeoutStaysPending() throws Exception {
    Worker worker =
        worker(
                job -> {
                  recordJob(job);
                  new CountDownLatch(1).await();
                })
            .maxDeliveries(1)
            .stopTimeout(SOON)
            .start();
    add("stuck");
    awaitDone("stuck");
    worker.close();

    assertThat(worker.problems(Problem.Kind.UNFINISHED)).isEqualTo(1);
    assertThat(pending()).isEqualTo(1);
    assertThat(deadLetters()).isEmpty();
  }

  @Test
  void aMarkSkipsARepeatButNotTheRetryOfAFailure() throws Exception {
    closing(
        worker(
                job -> {
                  recordJob(job);
                  assertThat(job.deliveries()).isGreaterThan(1);
                })
            .claimIdle(SOON)
            .markBeforeEffect(NEVER)
            .start());
    Producer producer = closing(Producer.connect(queue()));
    producer.send(new NewJob("k", "e", "x"));
    awaitDone("x", "x");
    producer.send(new NewJob("k", "e", "repeat"));

    awaitAllAcknowledged();
    producer.send(new NewJob("other", "e", "y"));
    awaitDone("x", "x", "y", "y");
  }

  @Test
  void aPartitionKeepsItsOrderThroughAFailureAndAChangeOfOwner() throws Exception {
    JobQueue queue = queue().withPartitions(2);
    closing(Producer.connect(queue))
        .send(Stream.of("first", "bad", "last").map(data -> NewJob.of("order-1", data)).toList());
    String stream =
        queue.streams().stream()
            .filter(each -> redis.call("XLEN", each).number() == 3)
            .findAny()
            .orElseThrow();
    redis.call("XGROUP", "CREATE", stream, GROUP, 0);
    redis.call("XREADGROUP", "GROUP", GROUP, "old owner", "COUNT", 1, "STREAMS", stream, ">");
    closing(worker(queue, GROUP, this::failOnBadJob).claimIdle(SOON).maxDeliveries(3).start());

    awaitDone("first", "bad", "bad", "bad", "last");
  }

  @Test
  void aJobArrivesByAWakeUpOrElseByThePoll() throws Exception {
    JobQueue queue = queue().withTransport(Transport.WAKE_UP);
    Worker woken = closing(worker(queue, GROUP, this::recordJob).poll(NEVER).start());
    Producer producer = closing(Producer.connect(queue));
    for (String data : numbers(3)) {
      producer.send(NewJob.of("e", data));
      eventually().until(() -> done.contains(data));
    }
    woken.close();

    closing(worker(queue, GROUP, this::recordJob).poll(SOON).start());
    eventually().until(() -> redis.call("PUBSUB", "NUMSUB", key + ":wake").at(1).number() == 1);
    add("unannounced");
    awaitDone("0", "1", "2", "unannounced");
  }

  @Test
  void overPubSubOnlyAListeningWorkerGetsAJob() throws Exception {
    JobQueue queue = queue().withTransport(Transport.PUBSUB);
    Producer producer = closing(Producer.connect(queue));
    producer.send(new NewJob("k1", "e", "missed"));
    closing(worker(queue, GROUP, job -> done.add(job.entity() + ":" + job.data())).start());
    producer.send(new NewJob("k2", "e", "a\u001fb"));
    redis.call("PUBLISH", key, "plain");

    awaitDone("e:a\u001fb", ":plain");
  }

  @Test
  void aKeyOfAnotherTypeIsRefusedAtTheStart() {
    redis.call("SET", key, "text");

    assertThatThrownBy(() -> worker(this::recordJob).start())
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll(key, "WRONGTYPE");
  }
}
