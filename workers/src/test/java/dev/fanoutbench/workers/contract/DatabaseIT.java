package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.testing.DocPages;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.Job;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Outbox;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Relay;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.database.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Effects and the outbox, on a pooled DataSource. */
class DatabaseIT extends DatabaseFixture {
  private static void invoiceGroup(Connection transaction, Job job) throws SQLException {
    Sql.update(transaction, "INSERT INTO invoices VALUES (?)", job.group() + " " + job.data());
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void aUniqueKeyGivesEachGroupOneEffectHoweverOftenAJobIsSent(DatabaseEngine kind)
      throws Exception {
    open(kind);
    List<Worker> workers =
        List.of(
            closing(worker(queue(), "a", Effects.once(database, DatabaseIT::invoiceGroup)).start()),
            closing(worker(queue(), "a", Effects.once(database, DatabaseIT::invoiceGroup)).start()),
            closing(worker(queue(), "b", Effects.once(database, DatabaseIT::invoiceGroup)).start()),
            closing(
                worker(queue(), "c", Effects.atLeastOnce(database, DatabaseIT::invoiceGroup))
                    .start()));
    closing(Producer.connect(queue())).send(Collections.nCopies(3, NewJob.of("e", "x")));

    eventually().until(() -> workers.stream().mapToLong(Worker::handled).sum() == 9);
    assertThat(rows("SELECT item FROM invoices"))
        .containsExactlyInAnyOrder("a x", "b x", "c x", "c x", "c x");
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void anEffectThatBreaksAConstraintIsRolledBackAndIsNoDuplicate(DatabaseEngine kind)
      throws Exception {
    open(kind);
    closing(
        worker(
                Effects.once(
                    database,
                    (transaction, job) -> {
                      invoice(transaction, job);
                      Sql.update(transaction, "INSERT INTO invoices VALUES ('bad')");
                    }))
            .maxDeliveries(1)
            .start());
    add("x");

    eventually().until(() -> deadLetters().size() == 1);
    assertThat(rows("SELECT item FROM invoices UNION SELECT job_key FROM done_jobs")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void anOutboxSendsWhatWasCommittedInOrderEvenAfterAnOutage(DatabaseEngine kind) throws Exception {
    open(kind);
    redis = closing(TestRedis.start(Map.of()));
    Outbox outbox = Outbox.open(database, queue());
    Producer producer = closing(Producer.connect(queue()));
    redis.server().kill();
    assertThatThrownBy(
            () ->
                Sql.transaction(
                    database,
                    transaction -> {
                      outbox.add(transaction, NewJob.of("e", "rolled back"));
                      throw new IOException("declined");
                    }))
        .hasMessage("declined");
    Sql.transaction(
        database,
        transaction -> {
          for (String data : numbers(600)) {
            outbox.add(transaction, NewJob.of("e", data));
          }
        });
    closing(Relay.start(outbox, producer, problems::add));
    eventually().until(() -> !problems(Problem.Kind.REDIS).isEmpty());

    redis.server().restart();
    closing(worker(this::recordJob).fromStart().start());
    awaitDone(numbers(600));
    eventually().until(() -> rows("SELECT data FROM job_outbox").isEmpty());
  }

  @Test
  void theManualsExampleCompilesWorksAndEndsOnSigterm() throws Exception {
    Path source =
        Files.writeString(
            folder.resolve("Billing.java"), DocPages.block("workers.md", "class Billing"));
    List<String> command = new ArrayList<>(JvmCommand.of(DatabaseIT.class, 128, folder));
    command.set(command.size() - 1, source.toString());
    redis = closing(TestRedis.start(Map.of()));
    ChildProcess example =
        TestRedis.workspace()
            .start("example", command, Map.of("REDIS_URL", redis.url()), folder.resolve("log"));
    closing(example::kill);
    example.awaitReady(() -> example.logTail().contains("Billing order-7"));

    assertThat(example.terminate(Duration.ofSeconds(30))).isPresent();
    assertThat(redis.call("XINFO", "GROUPS", "orders").at(0).field("pending").number()).isZero();
  }
}
