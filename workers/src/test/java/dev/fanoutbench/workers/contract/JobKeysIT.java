package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.database.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.sqlite.SQLiteDataSource;

/** Which jobs {@link Effects#once} treats as duplicates, also in a table of version 0.1.0. */
class JobKeysIT extends DatabaseFixture {
  static final List<Object> SIMILAR_KEYS =
      List.of(
          "aB3x",
          "Ab3X",
          "rene",
          "rené",
          "rene\u0301",
          "😀",
          "😁",
          "?",
          "a",
          "a ",
          "a\0",
          "a\0b",
          "k".repeat(400) + " ",
          "k".repeat(400) + "1",
          "k".repeat(400) + "2",
          "k".repeat(400),
          new byte[] {-1},
          new byte[] {-2});

  @ParameterizedTest
  @EnumSource
  void keysThatDifferAtAllAreDifferentJobs(DatabaseEngine kind) throws Exception {
    open(kind);
    execute(ReleasedTables.DONE_JOBS);
    Worker worker = closing(worker(once()).start());
    for (int i = 0; i < 2 * SIMILAR_KEYS.size(); i++) {
      addKeyed(key, SIMILAR_KEYS.get(i % SIMILAR_KEYS.size()), "" + i);
    }

    eventually().until(() -> worker.handled() + problems.size() >= 2L * SIMILAR_KEYS.size());
    assertThat(problems).isEmpty();
    assertThat(invoices()).containsExactlyInAnyOrder(numbers(SIMILAR_KEYS.size()));
  }

  @ParameterizedTest
  @EnumSource
  @Tag("long")
  void eachQueueAndEachGroupHasKeysOfItsOwn(DatabaseEngine kind) throws Exception {
    open(kind);
    List<String> groups = List.of("billing", "Billing", "billing ", "😀", "g".repeat(300));
    List<String> queues = List.of("orders", "Orders", "orders ", "refunds");
    for (String queue : queues) {
      addKeyed(key + queue, "order-7", "x");
      addKeyed(key + queue, "order-7", "repeat");
      for (String group : groups) {
        try (Worker worker = worker(queue(queue), group, once()).fromStart().start()) {
          eventually().until(() -> worker.handled() == 2 || !problems.isEmpty());
        }
      }
    }

    assertThat(problems).isEmpty();
    assertThat(invoices()).hasSize(groups.size() * queues.size()).containsOnly("x");
  }

  @Test
  void thePartitionsOfAQueueShareItsKeys() throws Exception {
    open(DatabaseEngine.SQLITE);
    JobQueue queue = queue().withPartitions(2);
    Worker worker = closing(worker(queue, GROUP, once()).start());
    queue.streams().forEach(stream -> addKeyed(stream, "order-7", "x"));

    awaitHandled(worker, 2);
    assertThat(invoices()).containsExactly("x");
  }

  @Test
  void anEmptyKeyIsNoKey() throws Exception {
    open(DatabaseEngine.SQLITE);
    Worker worker = closing(worker(once()).start());
    addKeyed(key, "", "a");
    addKeyed(key, "", "b");

    awaitHandled(worker, 2);
    assertThat(invoices()).containsExactly("a", "b");
  }

  @Test
  void aKeyThatUtf8CannotHoldIsRefused() {
    assertThatThrownBy(() -> new NewJob("\ud83d", "e", "x"))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @ParameterizedTest
  @EnumSource
  void jobsDoneByTheReleasedVersionAreNotRepeatedEvenWithoutDdlRights(DatabaseEngine kind)
      throws Exception {
    open(kind);
    execute(ReleasedTables.DONE_JOBS);
    markDone("order-7", "aB3x", "rené", key + "/1-1");
    DataSource limited = pool(urlWithRights("SELECT, INSERT ON done_jobs", "INSERT ON invoices"));
    Worker worker = closing(worker(Effects.once(limited, DatabaseFixture::invoice)).start());
    redis.call("XADD", key, "1-1", "data", "unkeyed");
    Stream.of("order-7", "aB3x", "rené", "Ab3X", "rene", "order-8", "Ab3X")
        .forEach(jobKey -> addKeyed(key, jobKey, jobKey));

    eventually().until(() -> worker.handled() + worker.problems(Problem.Kind.FAILED) == 8);
    assertThat(invoices()).containsExactlyInAnyOrder("Ab3X", "rene", "order-8");
    // Three jobs are skipped with a report, since their old rows could belong to another queue.
    assertThat(problems).hasSize(3).extracting(Problem::kind).containsOnly(Problem.Kind.SKIPPED);
  }

  @Test
  void aKeyThatTheReleasedVersionCutShortIsNeitherDoneAgainNorSkipped() throws Exception {
    open(DatabaseEngine.MARIADB_LATIN1_LAX);
    execute(ReleasedTables.DONE_JOBS);
    markDone("k".repeat(401), "😀");
    assertThat(migrate()).isZero();
    closing(worker(once()).maxDeliveries(1).start());
    addKeyed(key, "k".repeat(401), "long");
    addKeyed(key, "😀", "emoji");

    eventually().until(() -> deadLetters().size() == 2);
    assertThat(invoices()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void oldAndNewWorkersSideBySideDoEachJobOnce(DatabaseEngine kind) throws Exception {
    open(kind);
    execute(ReleasedTables.DONE_JOBS);
    List<Worker> workers = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      var handler = i % 2 == 0 ? once() : ReleasedTables.once(database, DatabaseFixture::invoice);
      workers.add(closing(worker(handler).count(1).start()));
    }
    closing(Producer.connect(queue()))
        .send(
            Stream.of(numbers(40))
                .flatMap(n -> Stream.of(n, n, n, n))
                .map(n -> new NewJob(n, "e", n))
                .toList());

    eventually().until(() -> workers.stream().mapToLong(Worker::handled).sum() == 160);
    assertThat(invoices()).containsExactlyInAnyOrder(numbers(40));
    assertThat(workers).allMatch(worker -> worker.handled() > 0);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void migratedKeysCountForTheirQueueAloneEvenIfMigrationsBreakOffOrOverlap(DatabaseEngine kind)
      throws Exception {
    open(kind);
    execute(ReleasedTables.DONE_JOBS);
    markDone(numbers(700));
    Worker refunds = closing(worker(queue("refunds"), GROUP, once()).start());
    addKeyed(key + "refunds", "new", "refund");
    awaitHandled(refunds, 1);
    DataSource breaking = failingOnceItHasMoreRowsThan(702);
    assertThatThrownBy(() -> Effects.migrate(breaking, GROUP, queue())).hasMessage("broken off");
    long early = rows("SELECT job_key FROM done_jobs").size() - 702L;
    assertThat(early).isBetween(1L, 699L);

    long late = Stream.of(1, 2, 3).parallel().mapToLong(any -> migrate()).sum();

    assertThat(early + late).isEqualTo(700);
    assertThat(migrate()).isZero();
    Worker orders = closing(worker(once()).start());
    for (String jobKey : List.of("0", "99", "699")) {
      addKeyed(key, jobKey, "again");
      addKeyed(key + "refunds", jobKey, "refund");
    }
    addKeyed(key, "new", "order");
    awaitHandled(orders, 4);
    awaitHandled(refunds, 4);
    assertThat(invoices())
        .containsExactlyInAnyOrder("refund", "refund", "refund", "refund", "order");
    assertThat(problems).isEmpty();
  }

  private long migrate() {
    try {
      return Effects.migrate(database, GROUP, queue());
    } catch (SQLException e) {
      throw new AssertionError(e);
    }
  }

  private DataSource failingOnceItHasMoreRowsThan(int count) {
    return new SQLiteDataSource() {
      @Override
      public Connection getConnection() throws SQLException {
        if (rows("SELECT job_key FROM done_jobs").size() > count) {
          throw new SQLException("broken off");
        }
        return database.getConnection();
      }
    };
  }

  private void markDone(String... keys) throws SQLException {
    Sql.transaction(
        database,
        connection -> {
          for (String each : keys) {
            ReleasedTables.markDone(connection, GROUP, each);
          }
        });
  }
}
