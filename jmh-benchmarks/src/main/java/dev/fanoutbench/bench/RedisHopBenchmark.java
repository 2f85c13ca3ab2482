package dev.fanoutbench.bench;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.redis.ChannelSubscriber;
import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.support.EnumNames;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * The latency of Redis alone: from a PUBLISH or XADD until a waiting reader has the message.
 *
 * <p>A stream reader must send a new read after each entry, while a subscriber need not. On
 * loopback the next read arrives in time, which favours streams: see the scenario {@code
 * remote-redis}.
 */
@SuppressWarnings("NullAway.Init") // JMH fills in parameters and calls the set-up.
public class RedisHopBenchmark extends CommandBenchmark {
  private static final Duration BLOCK = Duration.ofMillis(500);
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  @Param({"pubsub", "streams", "streams-group"})
  public String strategy;

  private final Semaphore arrivals = new Semaphore(0);
  private Command publish = ADD;
  private Runnable stop;
  private volatile boolean reading = true;

  @Setup
  public void setUp() throws IOException, InterruptedException {
    connect();
    switch (EnumNames.parse(Strategy.class, strategy)) {
      case PUBSUB -> subscribe();
      case STREAMS -> startReading(/* inGroup= */ false);
      case STREAMS_GROUP -> startReading(/* inGroup= */ true);
      default ->
          throw new IllegalArgumentException(
              "the hop alone is measured for pubsub, streams and streams-group");
    }
  }

  @TearDown
  public void tearDown() {
    reading = false;
    stop.run();
    disconnect();
  }

  @Benchmark
  @BenchmarkMode(Mode.SampleTime)
  @OutputTimeUnit(MICROSECONDS)
  public void untilTheReader() throws InterruptedException {
    session.call(publish).check();
    awaitArrival();
  }

  private void awaitArrival() throws InterruptedException {
    if (!arrivals.tryAcquire(TIMEOUT.toSeconds(), SECONDS)) {
      throw new IllegalStateException("a message did not reach the reader");
    }
  }

  private void subscribe() throws InterruptedException {
    publish = Command.on(KEY, "PUBLISH", KEY, TEXT);
    ChannelSubscriber channels = new ChannelSubscriber(redis, /* sharded= */ false);
    stop = channels::close;
    channels.listen(
        KEY,
        new ChannelSubscriber.Listener() {
          @Override
          public void subscribed() {
            arrivals.release();
          }

          @Override
          public void lost(String reason) {
            // The benchmark fails on the first message that it misses.
            channels.close();
          }

          @Override
          public void message(byte[] text) {
            arrivals.release();
          }
        });
    awaitArrival();
  }

  private void startReading(boolean inGroup) {
    Thread reader = Threads.start("fanout-bench-reader", () -> read(inGroup));
    stop = () -> Threads.join(reader, TIMEOUT);
  }

  private void read(boolean inGroup) {
    try (RoutingSession readerSession = redis.session()) {
      List<String> ids = List.of();
      for (String position = "0-0"; reading; ) {
        List<Command> commands = new ArrayList<>();
        if (inGroup && !ids.isEmpty()) {
          commands.add(Command.on(KEY, "XACK", KEY, GROUP, ids));
        }
        commands.add(
            inGroup
                ? Command.on(
                    KEY,
                    "XREADGROUP",
                    "GROUP",
                    GROUP,
                    "reader",
                    "BLOCK",
                    BLOCK.toMillis(),
                    "STREAMS",
                    KEY,
                    ">")
                : Command.on(KEY, "XREAD", "BLOCK", BLOCK.toMillis(), "STREAMS", KEY, position));
        ids = ids(readerSession.exchange(commands, BLOCK).get(commands.size() - 1));
        position = ids.isEmpty() ? position : ids.get(ids.size() - 1);
        arrivals.release(ids.size());
      }
    }
  }
}
