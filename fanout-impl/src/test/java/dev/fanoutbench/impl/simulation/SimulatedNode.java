package dev.fanoutbench.impl.simulation;

import dev.fanoutbench.impl.core.AccessControl;
import dev.fanoutbench.impl.core.ClientLimits;
import dev.fanoutbench.impl.core.MessageSink;
import dev.fanoutbench.impl.core.NodeCapacity;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.RoomHub;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** A real {@link RoomHub} on one to three fake loops and a fake source. */
final class SimulatedNode {
  /** An interval longer than any run, so that an uncancelled ping timer shows as a leak. */
  private static final Duration PING_INTERVAL = Duration.ofDays(1);

  /** A sink that must stay unused, since the simulation adds entries to the streams directly. */
  private static final MessageSink NO_SINK =
      new MessageSink() {
        @Override
        public CompletableFuture<Void> publish(String room, byte[] text) {
          throw new AssertionError("no client sent a text");
        }

        @Override
        public boolean isBusy() {
          return false;
        }
      };

  final NodeMetrics metrics = new NodeMetrics();
  final FakeSource source;

  private final Scheduler scheduler;
  private final Coverage coverage;
  private final int percentShared;
  private final List<SharedSocket> sharedSockets = new ArrayList<>();
  private final String name;
  private final RoomHub hub;
  private final List<FakeLoop> loops = new ArrayList<>();

  SimulatedNode(
      Scheduler scheduler, Coverage coverage, String name, Map<String, FakeStream> streams) {
    this.scheduler = scheduler;
    this.name = name;
    this.coverage = coverage;
    this.percentShared = scheduler.oneOf(List.of(0, 50, 100));
    this.source = new FakeSource(scheduler, coverage, name, streams);
    int clientBufferBytes = scheduler.oneOf(List.of(1, 300, 2000, 4 << 20));
    this.hub =
        new RoomHub(
            source,
            NO_SINK,
            new ClientLimits(
                1 << 20, clientBufferBytes, PING_INTERVAL, 10, NodeCapacity.DEFAULT, Set.of()),
            AccessControl.OPEN,
            metrics);
    for (int i = scheduler.between(1, 3); i > 0; i--) {
      loops.add(new FakeLoop(scheduler, name + "/loop" + i));
    }
  }

  SimulatedClient connect(Oracle oracle, String after) {
    if (scheduler.chance(percentShared)) {
      SharedSocket shared =
          sharedSockets.stream()
              .filter(each -> each.canJoin(oracle.stream.room))
              .findFirst()
              .orElseGet(this::openSharedSocket);
      scheduler.log(
          "%s: joins %s on shared socket %d after %s",
          oracle, oracle.stream.room, sharedSockets.indexOf(shared), String.valueOf(after));
      shared.join(oracle, after);
      return new SimulatedClient(oracle, shared.socket, shared);
    }
    FakeLoop loop = scheduler.oneOf(loops);
    String target = "/rooms/" + oracle.stream.room + (after == null ? "" : "?after=" + after);
    scheduler.log("%s: connects to %s at %s", oracle, loop, target);
    FakeSocket socket = new FakeSocket(scheduler, loop, oracle);
    socket.connect(hub, target);
    return new SimulatedClient(oracle, socket, null);
  }

  void closeSharedSockets() {
    sharedSockets.forEach(shared -> shared.socket.disconnect());
    sharedSockets.clear();
  }

  private SharedSocket openSharedSocket() {
    SharedSocket shared = new SharedSocket(scheduler, coverage, scheduler.oneOf(loops));
    shared.socket.connect(hub, "/rooms");
    sharedSockets.add(shared);
    return shared;
  }

  void pauseSourceFor(long micros) {
    scheduler.log("%s: reads nothing for %d us", name, micros);
    source.pauseFor(micros);
  }

  void cutOffFor(long micros) {
    scheduler.log("%s: cannot reach Redis for %d us", name, micros);
    source.cutOffFor(micros);
  }

  void requireEmpty() {
    List<Long> counts =
        List.of(
            metrics.connections.sum() + metrics.subscriptions.sum(),
            metrics.rooms.sum(),
            (long) metrics.unavailableRooms.count(),
            loops.stream().mapToLong(FakeLoop::openBatches).sum());
    if (!counts.equals(List.of(0L, 0L, 0L, 0L))) {
      throw new AssertionError(
          name + " is left with connections, rooms, unavailable rooms and batches: " + counts);
    }
    if (!source.holdsNothing()) {
      throw new AssertionError(name + " is left with an open feed or with queued frames");
    }
  }
}
