package dev.fanoutbench.bench;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Reply;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Entries per second through XADD, XREADGROUP and XACK, with one XACK per entry or per batch of
 * 100.
 *
 * <p>Each XACK here waits for its reply, as a naive loop does. Pipelining them would remove most of
 * the difference, and network latency to Redis would increase it.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters.
public class AcknowledgeBenchmark extends CommandBenchmark {
  private static final int BATCH = 100;

  @Param({"1", "100"})
  public int entriesPerAck;

  @Setup
  public void setUp() throws IOException, InterruptedException {
    if (entriesPerAck < 1) {
      throw new IllegalArgumentException("entriesPerAck must be at least 1");
    }
    connect();
  }

  @TearDown
  public void tearDown() {
    disconnect();
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void addReadAndAcknowledge() {
    session.exchange(Collections.nCopies(BATCH, ADD)).forEach(Reply::check);
    List<String> ids =
        ids(
            session.call(
                Command.on(
                    KEY,
                    "XREADGROUP",
                    "GROUP",
                    GROUP,
                    "reader",
                    "COUNT",
                    BATCH,
                    "STREAMS",
                    KEY,
                    ">")));
    long acknowledged = 0;
    for (int from = 0; from < ids.size(); from += entriesPerAck) {
      acknowledged +=
          session
              .call(
                  Command.on(
                      KEY,
                      "XACK",
                      KEY,
                      GROUP,
                      ids.subList(from, Math.min(ids.size(), from + entriesPerAck))))
              .number();
    }
    if (acknowledged != BATCH) {
      throw new IllegalStateException(acknowledged + " of " + BATCH + " entries came through");
    }
  }
}
