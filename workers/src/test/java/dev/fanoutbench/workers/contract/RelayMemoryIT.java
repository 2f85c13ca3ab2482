package dev.fanoutbench.workers.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.workers.api.JobQueue;
import dev.fanoutbench.workers.api.NewJob;
import dev.fanoutbench.workers.api.Outbox;
import dev.fanoutbench.workers.api.Producer;
import dev.fanoutbench.workers.api.Relay;
import dev.fanoutbench.workers.database.Sql;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The relay and the producer move more than their heap of 256 MB holds. */
class RelayMemoryIT extends DatabaseFixture {
  private static final int SMALL = 1000;
  private static final int LARGE = 300;
  private static final String MEGABYTE = "x".repeat(1 << 20);
  private static final String KEYS_IN_ORDER =
      """
      local keys, from = {}, '-'
      while true do
        local entry = redis.call('XRANGE', KEYS[1], from, '+', 'COUNT', 1)[1]
        if not entry then return keys end
        keys[#keys + 1] = entry[2][2]
        from = '(' .. entry[1]
      end
      """;

  /** Relays an outbox, or sends one long list. Arguments: Redis, queue, JDBC URL if relaying. */
  static final class Program {
    public static void main(String[] arguments) throws Exception {
      JobQueue queue = JobQueue.of(arguments[0], arguments[1]);
      Producer producer = Producer.connect(queue);
      if (arguments.length == 2) {
        producer.send(Collections.nCopies(LARGE, NewJob.of("e", MEGABYTE)));
      } else {
        Relay.start(Outbox.open(newPool(arguments[2]), queue), producer, System.out::println);
      }
      new CountDownLatch(1).await();
    }

    private Program() {}
  }

  @BeforeEach
  void startRedis() throws Exception {
    redis = closing(TestRedis.start(Map.of("maxmemory", "600mb")));
  }

  private ChildProcess move(int jobs, String... url) throws Exception {
    List<String> command = new ArrayList<>(JvmCommand.of(Program.class, 256, folder));
    command.addAll(List.of(redis.url(), key));
    command.addAll(List.of(url));
    ChildProcess child =
        TestRedis.workspace().start("relay", command, Map.of(), folder.resolve("log"));
    closing(child::kill);
    // Wait for progress, since the whole transfer may take long on a busy machine.
    for (long moved = 0; moved < jobs; moved = redis.call("XLEN", key).number()) {
      long before = moved;
      child.awaitReady(() -> redis.call("XLEN", key).number() > before);
    }
    return child;
  }

  @ParameterizedTest
  @EnumSource(names = {"SQLITE", "POSTGRESQL", "MARIADB"})
  @Tag("long")
  void largeRowsAfterManySmallOnesMoveInOrder(DatabaseEngine kind) throws Exception {
    open(kind);
    Outbox outbox = Outbox.open(database, queue());
    Sql.transaction(
        database,
        transaction -> {
          for (int i = 0; i < SMALL + LARGE; i++) {
            outbox.add(transaction, new NewJob("" + i, "e", i < SMALL ? "x" : MEGABYTE));
          }
        });

    move(SMALL + LARGE, url("root"));

    assertThat(redis.call("EVAL", KEYS_IN_ORDER, 1, key).list())
        .extracting(reply -> reply.text())
        .containsExactly(numbers(SMALL + LARGE));
  }

  @Test
  void aRowThatTheHeapCannotHoldIsNamedAndBlocksNothing() throws Exception {
    open(DatabaseEngine.POSTGRESQL);
    Outbox outbox = Outbox.open(database, queue());
    execute(
        "INSERT INTO job_outbox (queue, job_key, entity, data) VALUES ('%s', 'huge', 'e', repeat('x', 150000000))"
            .formatted(key));
    // Text outside Latin-1 takes twice the room in a Java string.
    Sql.transaction(database, each -> outbox.add(each, NewJob.of("e", "€" + MEGABYTE.repeat(14))));

    assertThat(move(1, url("root")).lastLogLines(20)).anyMatch(line -> line.contains("\"huge\""));
  }

  @Test
  void aProducerSendsALongListInParts() throws Exception {
    move(LARGE);

    assertThat(redis.call("XLEN", key).number()).isEqualTo(LARGE);
  }
}
