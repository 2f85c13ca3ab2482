package dev.fanoutbench.workers.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.redis.RoutingSession;
import dev.fanoutbench.redis.driver.RedisDriver;
import dev.fanoutbench.workers.tools.MemoryEstimate;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares the estimate of {@code size} with the growth of {@code used_memory} on each server. */
@ParameterizedClass
@MethodSource("dev.fanoutbench.workers.contract.WorkerOutageIT#serversOfTheTier")
class SizingIT extends QueueFixture {
  private static final int RATE = 50;

  /** The least total size to measure. Small streams are repeated to outweigh the server's noise. */
  private static final long MIN_MEASURED_BYTES = 2 << 20;

  private static final String FILL =
      """
      local payload = string.rep('x', ARGV[5])
      for stream = 1, ARGV[1] do
        for i = tonumber(ARGV[2]), ARGV[3] - 1 do
          local id = string.format('%.0f-0', 1700000000000 + i * ARGV[4])
          redis.call('XADD', 'room:' .. stream, id, 'data', payload)
        end
      end
      collectgarbage()
      """;

  @Parameter ServerSpec server;
  private RoutingSession session;

  @BeforeEach
  void connect() throws Exception {
    redis = closing(TestRedis.start(server));
    session = closing(closing(RedisDriver.JEDIS.connect(redis.url())).session());
  }

  @Test
  void theEstimateForTwoEntriesIsRepeatable() {
    MemoryEstimate first = size(2, 200);
    assertThat(size(2, 200)).isEqualTo(first);
    assertThat(first.allocatedBytes()).isEqualTo(first.bytes());
    assertClose(2, 200);
  }

  @Test
  void theEstimateIsCloseFromOneEntryUp() {
    for (int payload : new int[] {10, 500, 4200}) {
      for (int entries : new int[] {1, 8, 35, 101, 300, 2000}) {
        assertClose(entries, payload);
      }
    }
    assertClose(1, 200_000);
  }

  @Test
  void theEstimateRespectsStreamNodeMaxBytes() {
    redis.call("CONFIG", "SET", "stream-node-max-bytes", "1024");
    assertClose(2, 200);
    assertClose(50, 600);
  }

  @Test
  @Tag("long")
  void theEstimateIsCloseUpToAMillionEntries() {
    for (int payload : new int[] {1, 100}) {
      for (int entries : new int[] {1200, 10_000, 30_000, 1_000_000}) {
        assertClose(entries, payload);
      }
    }
  }

  private MemoryEstimate size(int entries, int payload) {
    return MemoryEstimate.measure(
        session, RATE, Duration.ofMillis(entries * 1000L / RATE), payload);
  }

  private void assertClose(int entries, int payload) {
    long answer = size(entries, payload).bytes();
    long streams = 1 + MIN_MEASURED_BYTES / Math.max(4096, (long) entries * (payload + 10));
    long before = usedMemory();
    for (int from = 0; from < entries; from += 10_000) {
      int to = Math.min(entries, from + 10_000);
      redis.call("EVAL", FILL, 0, streams, from, to, 1000 / RATE, payload).check();
    }
    assertThat(answer)
        .as("%d entries of %d bytes", entries, payload)
        .isCloseTo((usedMemory() - before) / streams, withinPercentage(15));
    redis.call("FLUSHALL", "SYNC");
  }

  private long usedMemory() {
    eventually().until(() -> redis.server().info("lazyfree_pending_objects").equals("0"));
    return Long.parseLong(redis.server().info("used_memory"));
  }
}
