package dev.fanoutbench.integration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.checker.history.StreamContent;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.TrafficShape;
import dev.fanoutbench.infra.testing.TestRedis;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import dev.fanoutbench.testbed.monitor.StreamContentReader;
import dev.fanoutbench.testbed.payload.Marker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A snapshot of more streams, and longer ones, than fit into one round trip. */
class StreamContentReaderIT {
  private static final int ROOMS = 40;

  /** At this size, a round trip carries 64 entries, and a snapshot reads 32 streams at a time. */
  private static final int PAYLOAD_BYTES = 64 << 10;

  private static final int TRIMMED_ROOM = 35;

  @Test
  void eachStreamIsReadToItsEndAndKeepsItsPlace() throws Exception {
    Schedule schedule =
        Schedule.of(
            new TrafficShape(
                ROOMS, 0, 1, 4000, TrafficShape.Arrivals.CONSTANT, 1, Duration.ofSeconds(1)),
            0);
    Marker marker = new Marker(1, Marker.MIN_PAYLOAD_BYTES);
    try (TestRedis redis = TestRedis.start(Map.of());
        RedisObserver observer = new RedisObserver(redis.url())) {
      for (int room = 0; room < ROOMS; room++) {
        for (int sequence = 0; sequence < room; sequence++) {
          redis.add("r" + room, marker.payload(schedule.track(room, 0), sequence));
        }
      }
      redis.call("XTRIM", "ws:room:r" + TRIMMED_ROOM, "MAXLEN", TRIMMED_ROOM - 5);

      List<StreamContent> contents =
          new StreamContentReader(observer, "data", schedule, marker, PAYLOAD_BYTES)
              .read(IntStream.range(0, ROOMS).mapToObj(room -> "ws:room:r" + room).toList());

      assertThat(contents).hasSize(ROOMS);
      for (int room = 0; room < ROOMS; room++) {
        boolean trimmed = room == TRIMMED_ROOM;
        assertThat(contents.get(room).held().get(0).toArray())
            .isEqualTo(IntStream.range(trimmed ? 5 : 0, room).toArray());
        assertThat(contents.get(room).trimmed()).isEqualTo(trimmed);
      }
    }
  }
}
