package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Outbox;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Relay;
import dev.fanoutbench.workers.database.Sql;
import dev.fanoutbench.workers.stream.StreamEntry;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The relay moves exactly its own queue's rows, unchanged and in order, past any bad row. */
class RelayIT extends DatabaseFixture {
  private Relay relay(DataSource source, JobQueue queue) throws Exception {
    Producer producer = closing(Producer.connect(queue));
    return closing(Relay.start(Outbox.open(source, queue), producer, problems::add));
  }

  private void save(JobQueue queue, NewJob... jobs) throws SQLException {
    Outbox outbox = Outbox.open(database, queue);
    Sql.transaction(
        database,
        transaction -> {
          for (NewJob job : jobs) {
            outbox.add(transaction, job);
          }
        });
  }

  private List<NewJob> sent(String stream) {
    return redis.call("XRANGE", stream, "-", "+").list().stream()
        .map(reply -> StreamEntry.of(reply).texts())
        .map(fields -> new NewJob(fields.get("job-key"), fields.get("entity"), fields.get("data")))
        .toList();
  }

  private void awaitSent(String... keys) {
    eventually()
        .untilAsserted(() -> assertThat(sent(key)).extracting(NewJob::key).containsExactly(keys));
  }

  private static NewJob job(String key) {
    return new NewJob(key, "e", "x");
  }

  @ParameterizedTest
  @EnumSource
  void queuesWhoseNamesDifferAtAllKeepTheirOwnRows(DatabaseEngine kind) throws Exception {
    open(kind);
    execute(ReleasedTables.outboxTable(kind));
    List<String> names =
        List.of(
            "orders",
            "Orders",
            "orders ",
            "ordérs",
            "😀",
            "😁",
            "?",
            "q".repeat(400) + "1",
            "q".repeat(400) + "2",
            "a\0b");
    for (int i = 0; i < names.size(); i++) {
      save(queue(names.get(i)), job("" + i));
    }

    for (int i = 0; i < names.size(); i++) {
      int before = names.size() - i;
      try (Relay relay = relay(database, queue(names.get(i)))) {
        eventually().until(() -> rows("SELECT id FROM job_outbox").size() < before);
      }
      assertThat(sent(key + names.get(i))).containsExactly(job("" + i));
    }
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void oldRowsAndAnyTextArriveUnchangedForAUserWhoCannotChangeTables(DatabaseEngine kind)
      throws Exception {
    open(kind);
    execute(ReleasedTables.outboxTable(kind));
    JobQueue queue = queue("é");
    Sql.transaction(
        database, each -> ReleasedTables.addToOutbox(each, key + "é", "old", "rené", "café"));
    NewJob[] jobs = {
      new NewJob("😀".repeat(200), "😁", "日本語"),
      new NewJob("😁", "e ", "a\0b\u001fc"),
      new NewJob("a ", " ", "")
    };
    save(queue, jobs);
    relay(pool(urlWithRights("SELECT, DELETE ON job_outbox")), queue);

    eventually().until(() -> rows("SELECT id FROM job_outbox").isEmpty());
    assertThat(sent(key + "é"))
        .containsExactly(new NewJob("old", "rené", "café"), jobs[0], jobs[1], jobs[2]);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void badRowsAreNamedOnceStayAndBlockNothing(DatabaseEngine kind) throws Exception {
    open(kind);
    save(queue(), job("first"));
    Sql.transaction(
        database,
        each -> {
          for (String n : numbers(600)) {
            ReleasedTables.addToOutbox(each, key, "bad-" + n, "", "x");
          }
          ReleasedTables.addToOutbox(each, key, "two\nlines", "e", "x");
        });
    save(queue(), job("second"));
    relay(database, queue());
    awaitSent("first", "second");
    eventually().until(() -> problems.size() >= 601);
    save(queue(), job("third"));
    awaitSent("first", "second", "third");

    assertThat(problems).hasSize(601);
    assertThat(problems.get(0).id()).isEqualTo("2");
    assertThat(problems.get(0).detail()).contains("job_outbox", "bad-0", "entity");
    execute("UPDATE job_outbox SET entity = 'e' WHERE job_key = 'bad-300'");
    awaitSent("first", "second", "third", "bad-300");
    eventually().until(() -> rows("SELECT id FROM job_outbox").size() == 600);
    assertThat(problems).hasSize(601);
  }

  @Test
  void nullsAndOverlongKeysInATableOfTheUsersOwnAreBadRows() throws Exception {
    open(DatabaseEngine.SQLITE);
    execute(ReleasedTables.outboxTable(engine).replace(" NOT NULL", ""));
    Sql.transaction(
        database,
        each -> {
          ReleasedTables.addToOutbox(each, key, null, "e", "x");
          ReleasedTables.addToOutbox(each, key, "k", null, "x");
          ReleasedTables.addToOutbox(each, key, "k", "e", null);
          ReleasedTables.addToOutbox(each, key, "k".repeat(5000), "e", "x");
          ReleasedTables.addToOutbox(each, key, "nul\0", "e", "x");
        });
    save(queue(), job("good"));
    relay(database, queue());

    awaitSent("good");
    assertThat(problems).extracting(Problem::id).containsExactly("1", "2", "3", "4", "5");
  }

  @Test
  void aDamagedEncodedRowBlocksNothing() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    save(queue(), new NewJob("k", "e", "\0"), job("good"));
    execute("UPDATE job_outbox SET data = '!' WHERE id = 1");
    relay(database, queue());

    awaitSent("good");
    eventually()
        .untilAsserted(() -> assertThat(problems).extracting(Problem::id).containsExactly("1"));
  }

  @Test
  void dataThatANarrowColumnWouldCutShortIsRefused() throws Exception {
    open(DatabaseEngine.MARIADB_LATIN1_LAX);
    execute(ReleasedTables.outboxTable(engine).replace("LONGTEXT", "TEXT"));
    save(queue(), new NewJob("fits", "e", "x".repeat(65_535)));

    assertThatThrownBy(() -> save(queue(), new NewJob("long", "e", "x".repeat(65_536))))
        .hasMessageContaining("long is too long");
  }

  @Test
  void aRowThatIsTooLargeForRedisBlocksNothing() throws Exception {
    open(DatabaseEngine.SQLITE);
    redis = closing(TestRedis.start(Map.of("proto-max-bulk-len", "1mb")));
    save(queue(), job("first"), new NewJob("large", "e", "x".repeat(2 << 20)), job("second"));
    relay(database, queue());

    awaitSent("first", "second");
    assertThat(problems).filteredOn(problem -> problem.id().equals("2")).hasSize(1);
    eventually()
        .untilAsserted(
            () -> assertThat(rows("SELECT job_key FROM job_outbox")).containsExactly("large"));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aRowThatCommitsAfterOneWithAHigherIdIsSent(DatabaseEngine kind) throws Exception {
    open(kind);
    Outbox outbox = Outbox.open(database, queue());
    relay(database, queue());
    try (Connection slow = database.getConnection()) {
      slow.setAutoCommit(false);
      outbox.add(slow, job("slow"));
      ReleasedTables.addToOutbox(slow, key, "slow and bad", "", "x");
      Sql.transaction(database, each -> ReleasedTables.addToOutbox(each, key, "bad", "", "x"));
      save(queue(), job("quick"));
      awaitSent("quick");
      save(queue(), job("quick too"));
      awaitSent("quick", "quick too");
      slow.commit();
    }

    awaitSent("quick", "quick too", "slow");
    eventually()
        .untilAsserted(() -> assertThat(problems).extracting(Problem::id).containsOnly("2", "3"));
  }

  @Test
  void aRowThatCannotBeDeletedIsNotSentOverAndOver() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    save(queue(), job("first"));
    relay(pool(urlWithRights("SELECT ON job_outbox")), queue());
    eventually().until(() -> !problems.isEmpty());
    execute("GRANT DELETE ON job_outbox TO " + name);

    eventually().until(() -> rows("SELECT id FROM job_outbox").isEmpty());
    assertThat(sent(key)).hasSize(1);
  }

  @Test
  void aPartitionThatRedisRefusesDoesNotRepeatTheJobsOfTheOthers() throws Exception {
    open(DatabaseEngine.SQLITE);
    JobQueue queue = queue().withPartitions(2);
    redis.call("SET", key + ":0", "in the way");
    save(queue, Stream.of(numbers(10)).map(n -> new NewJob(n, n, "x")).toArray(NewJob[]::new));
    relay(database, queue);
    eventually().until(() -> !problems.isEmpty());
    redis.call("DEL", key + ":0");

    eventually().until(() -> rows("SELECT id FROM job_outbox").isEmpty());
    assertThat(sent(key + ":0").size() + sent(key + ":1").size()).isEqualTo(10);
  }
}
