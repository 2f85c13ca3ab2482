package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Worker;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job is acknowledged only if all of its effect is committed, whatever the effect does. */
class EffectTransactionIT extends DatabaseFixture {
  private final AtomicBoolean firstTry = new AtomicBoolean(true);

  static Stream<Arguments> handlers() {
    return Stream.of(DatabaseEngine.SQLITE, DatabaseEngine.POSTGRESQL, DatabaseEngine.MARIADB)
        .flatMap(kind -> Stream.of(Arguments.of(kind, true), Arguments.of(kind, false)));
  }

  /** Runs one job until it is acknowledged or dead-lettered. */
  private Worker run(boolean once, Effects.Effect effect) throws Exception {
    var handler = once ? Effects.once(database, effect) : Effects.atLeastOnce(database, effect);
    Worker worker = closing(worker(handler).claimIdle(SOON).maxDeliveries(2).start());
    addKeyed(key, "order-7", "x");
    eventually().until(() -> worker.handled() + worker.problems(Problem.Kind.DEAD_LETTERED) == 1);
    awaitAllAcknowledged();
    return worker;
  }

  private void swallow(Connection transaction, String sql) {
    try {
      execute(transaction, sql);
    } catch (SQLException e) {
      done.add("swallowed " + e.getSQLState());
    }
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void aCaughtDuplicateKeyEndsInTheEffectOrInADeadLetter(DatabaseEngine kind, boolean once)
      throws Exception {
    open(kind);
    execute("CREATE TABLE customers (id INT PRIMARY KEY)", "INSERT INTO customers VALUES (1)");
    run(
        once,
        (transaction, job) -> {
          invoice(transaction, job);
          swallow(transaction, "INSERT INTO customers VALUES (1)");
        });

    if (kind == DatabaseEngine.POSTGRESQL) {
      assertThat(deadLetters()).hasSize(1);
      assertThat(deadLetters().get(0).texts().get("dead:error"))
          .contains("rolled back", "savepoint");
      assertThat(invoices()).isEmpty();
    } else {
      assertThat(invoices()).containsExactly("x");
    }
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void anEffectMayRecoverWithASavepoint(DatabaseEngine kind, boolean once) throws Exception {
    open(kind);
    run(
        once,
        (transaction, job) -> {
          invoice(transaction, job);
          Savepoint before = transaction.setSavepoint();
          swallow(transaction, "INSERT INTO invoices VALUES ('bad')");
          transaction.rollback(before);
        });

    assertThat(invoices()).containsExactly("x");
    assertThat(problems).isEmpty();
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void anEffectThatRollsBackAndGoesOnIsTriedAgain(DatabaseEngine kind, boolean once)
      throws Exception {
    open(kind);
    run(
        once,
        (transaction, job) -> {
          execute(transaction, "INSERT INTO invoices VALUES ('first half')");
          if (firstTry.getAndSet(false)) {
            transaction.rollback();
          }
          execute(transaction, "INSERT INTO invoices VALUES ('second half')");
        });

    assertThat(invoices()).containsExactly("first half", "second half");
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void commitsAndAutoCommitWaitForTheEndOfTheEffect(DatabaseEngine kind, boolean once)
      throws Exception {
    open(kind);
    run(
        once,
        (transaction, job) -> {
          try (transaction) {
            execute(transaction, "INSERT INTO invoices VALUES ('first half')");
            transaction.commit();
            transaction.setAutoCommit(true);
            if (firstTry.getAndSet(false)) {
              throw new SQLException("declined");
            }
            execute(transaction, "INSERT INTO invoices VALUES ('second half')");
          }
        });

    assertThat(invoices()).containsExactly("first half", "second half");
    assertThat(problems).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  void anEffectThatCommitsInSqlAndThenFailsIsNotTakenForDone(DatabaseEngine kind) throws Exception {
    open(kind);
    run(
        true,
        (transaction, job) -> {
          execute(transaction, isMariaDb() ? "CREATE TABLE IF NOT EXISTS t (n INT)" : "COMMIT");
          if (firstTry.getAndSet(false)) {
            throw new SQLException("declined");
          }
          invoice(transaction, job);
        });

    assertThat(invoices()).containsExactly("x");
    assertThat(problems).extracting(Problem::kind).containsExactly(Problem.Kind.FAILED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRollbackBySqliteThatTheEffectCatchesIsNoticed(boolean once) throws Exception {
    open(DatabaseEngine.SQLITE);
    run(
        once,
        (transaction, job) -> {
          invoice(transaction, job);
          if (firstTry.getAndSet(false)) {
            swallow(transaction, "INSERT OR ROLLBACK INTO invoices VALUES ('bad')");
          }
        });

    assertThat(invoices()).containsExactly("x");
    assertThat(problems).extracting(Problem::kind).containsExactly(Problem.Kind.FAILED);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aDeadlockOnMariaDbThatTheEffectCatchesIsNoticed(boolean once) throws Exception {
    open(DatabaseEngine.MARIADB);
    execute(
        "CREATE TABLE locks (id INT PRIMARY KEY, n INT)",
        "INSERT INTO locks SELECT seq, 0 FROM seq_1_to_100");
    Connection rival = closing(database.getConnection());
    rival.setAutoCommit(false);
    // InnoDB rolls back the transaction that has changed less.
    execute(rival, "UPDATE locks SET n = 1 WHERE id > 10");
    run(
        once,
        (transaction, job) -> {
          execute(transaction, "INSERT INTO invoices VALUES ('first half')");
          if (firstTry.getAndSet(false)) {
            execute(transaction, "UPDATE locks SET n = 2 WHERE id = 1");
            var blocked =
                CompletableFuture.runAsync(
                    () -> swallow(rival, "UPDATE locks SET n = 1 WHERE id = 1"));
            swallow(transaction, "UPDATE locks SET n = 2 WHERE id = 50");
            blocked.get();
          }
          execute(transaction, "INSERT INTO invoices VALUES ('second half')");
        });

    assertThat(done).containsExactly("swallowed 40001");
    assertThat(invoices()).containsExactly("first half", "second half");
  }

  @ParameterizedTest
  @MethodSource("handlers")
  void anEffectsOwnDuplicateKeyIsAFailure(DatabaseEngine kind, boolean once) throws Exception {
    open(kind);
    execute("CREATE TABLE customers (id INT PRIMARY KEY)", "INSERT INTO customers VALUES (1)");
    Worker worker =
        run(once, (transaction, job) -> execute(transaction, "INSERT INTO customers VALUES (1)"));

    assertThat(worker.problems(Problem.Kind.FAILED)).isEqualTo(2);
    assertThat(deadLetters()).hasSize(1);
  }

  @Test
  void anEffectThatIsDoneAtLeastOnceMayChooseItsIsolation() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    run(
        false,
        (transaction, job) -> {
          transaction.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
          invoice(transaction, job);
        });

    assertThat(invoices()).containsExactly("x");
  }

  @Test
  void aTableWithoutTransactionsIsRefused() throws Exception {
    open(DatabaseEngine.MARIADB);
    execute(ReleasedTables.DONE_JOBS + " ENGINE=Aria ROW_FORMAT=PAGE CHARACTER SET latin1");

    assertThatThrownBy(this::once).hasMessageContainingAll("done_jobs", "InnoDB");
  }
}
