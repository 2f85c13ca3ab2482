package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.Effects;
import dev.fanoutbench.workers.api.Handler;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.Problem;
import dev.fanoutbench.workers.api.Worker;
import dev.fanoutbench.workers.database.Sql;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Real outages of real databases use up no deliveries, and a job's own errors do. */
class DatabaseOutageIT extends DatabaseFixture {
  private static final Duration CLAIM_IDLE = Duration.ofMillis(200);

  /** A worker process that halts on the job "poison". Arguments: Redis URL, queue and JDBC URL. */
  static final class Program {
    public static void main(String[] arguments) throws Exception {
      var pool = newPool(arguments[2]);
      pool.setInitializationFailTimeout(-1);
      pool.setConnectionTimeout(60_000);
      Handler effect =
          Effects.atLeastOnce(
              pool,
              (transaction, job) -> {
                if (job.data().equals("poison")) {
                  Runtime.getRuntime().halt(1);
                }
                invoice(transaction, job);
              });
      Worker.builder(
              JobQueue.of(arguments[0], arguments[1]),
              GROUP,
              job -> {
                System.out.println("Trying " + job.data());
                effect.handle(job);
              })
          .name("me")
          .fromStart()
          .maxDeliveries(1)
          .start();
    }

    private Program() {}
  }

  /** A handler that knows nothing of {@link Effects}, and wraps its exceptions. */
  private static Handler plain(String url) {
    return job -> {
      try (Connection connection = DriverManager.getConnection(url)) {
        invoice(connection, job);
      } catch (SQLException e) {
        throw new IllegalStateException("cannot bill", e);
      }
    };
  }

  private Worker start(Handler handler) throws Exception {
    return closing(worker(handler).claimIdle(CLAIM_IDLE).maxDeliveries(1).start());
  }

  /** Sends jobs in an outage, ends it once each worker has failed twice, and expects no loss. */
  private void assertJobsSurviveOutage(List<Worker> workers, AutoCloseable endOutage)
      throws Exception {
    try (endOutage) {
      add(numbers(10));
      eventually()
          .until(
              () ->
                  !deadLetters().isEmpty()
                      || workers.stream()
                          .allMatch(each -> each.problems(Problem.Kind.DATABASE) > 1));
    }
    assertThat(deadLetters()).isEmpty();
    eventually().until(() -> workers.stream().mapToLong(Worker::handled).sum() >= 10);
    awaitAllAcknowledged();
    assertThat(deadLetters()).isEmpty();
    assertThat(invoices()).containsOnly(numbers(10));
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  @Tag("long")
  void aServerThatStopsAndStartsIsWaitedFor(DatabaseEngine kind) throws Exception {
    open(kind);
    Handler pooled = job -> Sql.transaction(database, connection -> invoice(connection, job));
    List<Worker> workers = List.of(start(once()), start(pooled), start(plain(url("root"))));
    server.stop();

    assertJobsSurviveOutage(workers, server::start);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aReadOnlyServerIsWaitedFor(DatabaseEngine kind) throws Exception {
    open(kind);
    var unused = once();
    String url = urlWithRights("SELECT, INSERT ON done_jobs", "INSERT ON invoices");
    setReadOnly(true);

    DataSource limited = pool(url);
    assertJobsSurviveOutage(
        List.of(
            start(Effects.once(limited, DatabaseFixture::invoice)),
            start(Effects.atLeastOnce(limited, DatabaseFixture::invoice)),
            start(plain(url))),
        () -> setReadOnly(false));
  }

  private void setReadOnly(boolean on) throws SQLException {
    if (isMariaDb()) {
      server.execute("SET GLOBAL read_only = " + on);
    } else {
      server.execute(
          "SET default_transaction_read_only = off",
          "ALTER SYSTEM SET default_transaction_read_only = " + on,
          "SELECT pg_reload_conf()");
      eventually().until(() -> rows("SHOW transaction_read_only").contains(on ? "on" : "off"));
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aServerThatIsOutOfConnectionsIsWaitedFor(DatabaseEngine kind) throws Exception {
    open(kind);
    String url = urlWithRights("INSERT ON invoices");
    execute(
        "ALTER USER "
            + name
            + (isMariaDb() ? " WITH MAX_USER_CONNECTIONS 1" : " CONNECTION LIMIT 1"));

    assertJobsSurviveOutage(List.of(start(plain(url))), DriverManager.getConnection(url));
  }

  @Test
  void aLockedSqliteFileIsWaitedFor() throws Exception {
    open(DatabaseEngine.SQLITE);
    Connection writer = DriverManager.getConnection(url("root"));
    execute(writer, "BEGIN IMMEDIATE");

    assertJobsSurviveOutage(List.of(start(plain(url("root").replace("=20000", "=50")))), writer);
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aConnectionThatIsCutInTheEffectCostsNoDelivery(DatabaseEngine kind) throws Exception {
    open(kind);
    Worker worker =
        start(
            Effects.once(
                database,
                (transaction, job) -> {
                  invoice(transaction, job);
                  if (problems.isEmpty()) {
                    execute(transaction, endOwnConnection());
                  }
                }));
    add("x");

    eventually().until(() -> worker.handled() + deadLetters().size() == 1);
    assertThat(invoices()).containsExactly("x");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRESQL", "MARIADB"})
  void aJobThatAlwaysBreaksItsConnectionIsDeadLettered(DatabaseEngine kind) throws Exception {
    open(kind);
    start(
        Effects.once(
            database,
            (transaction, job) -> {
              if (job.data().equals("poison")) {
                execute(
                    transaction,
                    isMariaDb() ? "SELECT '" + "x".repeat(17 << 20) + "'" : endOwnConnection());
              }
              invoice(transaction, job);
            }));
    add("poison", "next");

    eventually().until(() -> invoices().contains("next"));
    assertThat(deadLetters()).hasSize(1);
  }

  @Test
  void aStatementThatPostgresqlCannotParseAsAMessageIsTheJobsFault() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    start(
        Effects.once(
            database,
            (transaction, job) -> Sql.execute(transaction, "SELECT '" + job.data() + "'")));

    add("a\0b");

    eventually().until(() -> deadLetters().size() == 1);
  }

  private String endOwnConnection() {
    return isMariaDb() ? "KILL CONNECTION_ID()" : "SELECT pg_terminate_backend(pg_backend_pid())";
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SQLITE     | SELEKT 1
          SQLITE     | INSERT INTO invoices VALUES ('bad')
          POSTGRESQL | SELECT * FROM missing
          POSTGRESQL | SELECT ?
          POSTGRESQL | SELECT 1 / 0
          MARIADB    | SELECT * FROM missing
          MARIADB    | SELECT ?
          MARIADB    | INSERT INTO invoices VALUES (REPEAT('x', 200))
          MARIADB    | SIGNAL SQLSTATE '45000'
          """)
  void wrongSqlIsTheJobsFault(DatabaseEngine kind, String sql) throws Exception {
    open(kind);
    start(Effects.once(database, (transaction, job) -> Sql.update(transaction, sql)));
    add("x");

    eventually().until(() -> deadLetters().size() == 1);
    assertThat(problems(Problem.Kind.DATABASE)).isEmpty();
  }

  @Test
  @Tag("long")
  void killsDuringAnOutageCostNothingAndAJobThatKillsItsWorkerIsDeadLettered() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    server.stop();
    add("x", "poison", "y");
    for (int kill = 0; kill < 2; kill++) {
      ChildProcess worker = startProgram("killed-" + kill);
      worker.awaitReady(
          () -> worker.lastLogLines(50).contains("Trying x") || !deadLetters().isEmpty());
      eventually()
          .until(() -> redis.call("XPENDING", key, GROUP, "-", "+", 1).at(0).at(3).number() == 0);
      worker.kill();
    }
    server.start();

    assertThat(startProgram("poisoned").awaitExit(ChildProcess.START_TIMEOUT)).hasValue(1);
    startProgram("last").awaitReady(() -> !deadLetters().isEmpty());
    eventually().untilAsserted(() -> assertThat(invoices()).containsExactly("x", "y"));
    assertThat(deadLetters())
        .extracting(letter -> letter.texts().get("data"))
        .containsExactly("poison");
  }

  private ChildProcess startProgram(String log) throws Exception {
    List<String> command = new ArrayList<>(JvmCommand.of(Program.class, 96, folder));
    command.add(1, "-XX:TieredStopAtLevel=1");
    command.addAll(List.of(redis.url(), key, url("root")));
    ChildProcess child =
        TestRedis.workspace().start("worker", command, Map.of(), folder.resolve(log));
    closing(child::kill);
    return child;
  }
}
