package dev.fanoutbench.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.impl.core.AccessControl;
import dev.fanoutbench.impl.core.ClientLimits;
import dev.fanoutbench.impl.core.InMemoryBackplane;
import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.format.OutboundFrame;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Deliveries per second through the node's rooms, partitions and outboxes, on one thread.
 *
 * <p>There is no Redis and no socket, so this is the rate that a node would reach if the kernel and
 * the drivers cost nothing. It shows a change in the core that their cost would hide.
 */
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class CoreBenchmark extends BenchmarkDefaults {
  @Param({"1", "1000"})
  public int rooms;

  @Param("1000")
  public int clients;

  /** The rooms of each client, if there are that many. Above 1, clients use {@code /rooms}. */
  @Param({"1", "20"})
  public int each;

  private final InMemoryBackplane backplane = new InMemoryBackplane();
  private final CoreLoop loop = new CoreLoop();
  private final byte[] text = "x".repeat(RoomFixture.SMALL_PAYLOAD).getBytes(UTF_8);
  private List<String> names;
  private int[] members;
  private int frameBytes;
  private int nextRoom;

  @Setup
  public void setUp() {
    names = IntStream.range(0, rooms).mapToObj("room-%07d"::formatted).toList();
    members = new int[rooms];
    ClientLimits limits =
        new ClientLimits(
            1 << 20, 4 << 20, Duration.ofHours(1), each, NodeCapacity.DEFAULT, Set.of());
    RoomHub hub = new RoomHub(backplane, backplane, limits, AccessControl.OPEN, new NodeMetrics());
    for (int client = 0; client < clients; client++) {
      int[] joined = roomsOf(client);
      IntStream.of(joined).forEach(room -> members[room]++);
      String list = IntStream.of(joined).mapToObj(names::get).collect(joining(","));
      hub.accept(loop.newSocket(), (each > 1 ? "/rooms?join=" : "/rooms/") + list, Map.of());
    }
    loop.runUntilIdle();
    OutboundFrame frame = OutboundFrame.message(null, text);
    frameBytes = (each > 1 ? frame.inRoom(names.get(0)) : frame).size();
  }

  @Benchmark
  public void bursts(DeliveryCounter counted) {
    long owed = 0;
    for (int i = 0; i < RoomFixture.BURST; i++) {
      var unused = backplane.publish(names.get(nextRoom), text);
      owed += members[nextRoom];
      nextRoom = (nextRoom + 1) % rooms;
    }
    if (loop.runUntilIdle() != owed * frameBytes) {
      throw new IllegalStateException("the sockets did not get each message once");
    }
    counted.deliveries += owed;
  }

  private int[] roomsOf(int client) {
    int count = Math.min(each, rooms);
    return IntStream.range(0, count).map(i -> (client + i * (rooms / count)) % rooms).toArray();
  }
}
