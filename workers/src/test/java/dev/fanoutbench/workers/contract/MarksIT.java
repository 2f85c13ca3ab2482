package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Transport;
import dev.fanoutbench.workers.api.Worker;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** A mark in Redis makes a worker skip only a job whose effect has begun and has not failed. */
class MarksIT extends QueueFixture {
  private void addKeyed(String stream, Object jobKey, String data) {
    redis.call("XADD", stream, "*", "job-key", jobKey, "data", data);
  }

  @Test
  void keysThatDifferAtAllAreDifferentJobs() throws Exception {
    List<Object> keys = JobKeysIT.SIMILAR_KEYS;
    Worker worker = closing(worker(this::recordJob).markBeforeEffect(NEVER).start());
    for (int i = 0; i < 2 * keys.size(); i++) {
      addKeyed(key, keys.get(i % keys.size()), "" + i);
    }

    eventually().until(() -> worker.handled() == 2L * keys.size());
    assertThat(done).containsExactly(numbers(keys.size()));
  }

  @Test
  void colonsInNamesDoNotMakeTwoJobsOne() throws Exception {
    List<List<String>> jobs =
        List.of(
            List.of(key, "a:b", "done:c:d"),
            List.of(key, "a", "b:done:c:d"),
            List.of(key + ":done:a:b", "c", "d"),
            List.of(key + ":other", "c", "d"));
    for (List<String> job : jobs) {
      JobQueue queue = JobQueue.of(redis.url(), job.get(0));
      try (Worker worker =
          worker(queue, job.get(1), this::recordJob).markBeforeEffect(NEVER).start()) {
        addKeyed(job.get(0), job.get(2), "x");
        addKeyed(job.get(0), job.get(2), "repeat");
        eventually().until(() -> worker.handled() == 2);
      }
    }

    assertThat(done).containsExactly("x", "x", "x", "x");
  }

  @Test
  void marksOfTheReleasedVersionStillCount() throws Exception {
    for (String group : List.of("a", "a:b")) {
      redis.call("SET", key + ":done:" + group + ":k", 1, "EX", 100);
      try (Worker worker =
          worker(queue(), group, this::recordJob).markBeforeEffect(NEVER).start()) {
        addKeyed(key, "k", "again");
        eventually().until(() -> worker.handled() == 1);
      }
    }

    assertThat(done).isEmpty();
  }

  @Test
  void aMarkThatCannotBeRemovedAtOnceDoesNotSkipTheRetry() throws Exception {
    redis = closing(TestRedis.start(Map.of()));
    AtomicBoolean firstTry = new AtomicBoolean(true);
    closing(
        worker(
                job -> {
                  if (firstTry.getAndSet(false)) {
                    redis.call("CONFIG", "SET", "min-replicas-to-write", 1);
                    throw new IllegalStateException("declined");
                  }
                  recordJob(job);
                })
            .claimIdle(SOON)
            .markBeforeEffect(NEVER)
            .start());
    add("x");
    eventually().until(() -> !problems.isEmpty());
    redis.call("CONFIG", "SET", "min-replicas-to-write", 0);

    awaitDone("x");
  }

  @Test
  void aJobThatAnotherWorkerSkipsDuringAnOutageIsStillDone() throws Exception {
    AtomicBoolean firstTry = new AtomicBoolean(true);
    for (int i = 0; i < 2; i++) {
      closing(
          worker(
                  job -> {
                    if (firstTry.getAndSet(false)) {
                      awaitAllAcknowledged();
                      throw new SQLTransientConnectionException("the pool timed out");
                    }
                    recordJob(job);
                  })
              .claimIdle(SOON)
              .markBeforeEffect(NEVER)
              .start());
    }
    add("x");

    awaitDone("x");
  }

  @Test
  void aMarkWhoseReplyIsLostDoesNotSkipItsOwnJob() throws Exception {
    FaultyLink link = closing(new FaultyLink("127.0.0.1", redis.server().address().port()));
    JobQueue queue =
        JobQueue.of("redis://127.0.0.1:" + link.port(), key).withTransport(Transport.PUBSUB);
    var heal = new AtomicReference<Runnable>();
    var bothSent = new CountDownLatch(1);
    closing(
        worker(
                queue,
                GROUP,
                job -> {
                  if (job.data().equals("first")) {
                    bothSent.await();
                    heal.set(link.impose(conditions -> conditions.withLosingReplies(true)));
                  }
                  recordJob(job);
                })
            .markBeforeEffect(NEVER)
            .start());
    redis.call(
        "EVAL",
        "redis.call('PUBLISH', ARGV[1], 'first') redis.call('PUBLISH', ARGV[1], 'second')",
        0,
        key);
    bothSent.countDown();
    eventually().until(() -> redis.call("KEYS", key + ":done:*").list().size() == 2);
    eventually().until(() -> problems.stream().anyMatch(each -> each.detail().contains("outage")));
    heal.get().run();

    awaitDone("first", "second");
  }
}
