package dev.fanoutbench.impl.simulation;

import static dev.fanoutbench.impl.simulation.Scheduler.SECOND_MICROS;

import dev.fanoutbench.redis.stream.EntryId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One run: a few nodes and rooms, random actions and faults, and then the checks that hold once
 * everything is healed. Each run favours some actions and leaves others out altogether, because an
 * even mix seldom lets one kind of action go far.
 */
final class Simulation {
  private static final int MAX_CLIENTS = 8;
  private static final long SETTLE_MICROS = 60 * SECOND_MICROS;

  /** A deadline that is ample once all is healed, and too short for a node's timer to help. */
  private static final long PROMPT_MICROS = 50_000;

  private final Scheduler scheduler;
  private final Coverage coverage = new Coverage();
  private final List<FakeStream> streams = new ArrayList<>();
  private final List<SimulatedNode> nodes = new ArrayList<>();
  private final List<SimulatedClient> clients = new ArrayList<>();
  private final List<Oracle> departed = new ArrayList<>();
  private final long stepMicros;
  private int clientsEver;
  private Set<Coverage.Path> reached = Set.of();

  Simulation(long seed) {
    scheduler = new Scheduler(seed);
    stepMicros = scheduler.typicalDelayMicros();
    Map<String, FakeStream> byRoom = new LinkedHashMap<>();
    for (int i = scheduler.oneOf(List.of(1, 1, 1, 1, 2, 6)); i > 0; i--) {
      byRoom.put("room" + i, new FakeStream(scheduler, "room" + i));
    }
    streams.addAll(byRoom.values());
    for (int i = scheduler.between(1, 3); i > 0; i--) {
      nodes.add(new SimulatedNode(scheduler, coverage, "node" + i, byRoom));
    }
  }

  /** Returns the paths that the random steps took, without those of the final checks. */
  Set<Coverage.Path> reached() {
    return reached;
  }

  List<String> trace() {
    return scheduler.trace();
  }

  /** Runs the simulation, and throws an AssertionError at the first violation. */
  void run() {
    List<Runnable> actions = chooseActions();
    for (int steps = scheduler.between(10, 150); steps > 0; steps--) {
      scheduler.oneOf(actions).run();
      scheduler.runFor(scheduler.chance(30) ? 0 : scheduler.delayMicros(stepMicros));
      clients.removeIf(client -> !client.isOpen());
    }
    scheduler.log("everything heals");
    scheduler.heal();
    requireAllCompleteAfter(SETTLE_MICROS);
    countPathsFromMetrics();
    reached = coverage.paths();
    requireLiveDelivery();
    requirePromptJoinFromAhead();
    requireNoLeak();
  }

  private List<Runnable> chooseActions() {
    List<Runnable> actions = new ArrayList<>();
    actions.addAll(Collections.nCopies(scheduler.between(2, 12), () -> publish(1, 0, 200)));
    actions.add(() -> connect(stream(), null));
    actions.add(this::reconnect);
    include(actions, 50, () -> publish(scheduler.between(2, 20), 0, 200));
    include(actions, 12, () -> publish(scheduler.between(1, 3), 20_000, 300_000));
    include(actions, 50, () -> stream().addWithoutData());
    include(actions, 15, () -> stream().addTooLarge());
    include(actions, 4, this::loseTheEntryThatFillsABatch);
    include(actions, 70, this::reconnect);
    include(actions, 60, this::leave);
    include(actions, 60, this::resumeDeparted);
    include(actions, 50, () -> resumeAmongNewest(Integer.MAX_VALUE));
    include(actions, 60, () -> resumeAmongNewest(2));
    include(actions, 20, () -> connect(stream(), scheduler.oneOf(List.of("$", "1-", "x", "5"))));
    include(actions, 20, () -> connect(stream(), scheduler.oneOf(List.of("1-0", "9999999-0"))));
    include(actions, 60, this::stall);
    include(actions, 20, () -> scheduler.oneOf(nodes).closeSharedSockets());
    include(actions, 60, () -> scheduler.oneOf(nodes).pauseSourceFor(faultMicros()));
    include(actions, 30, () -> scheduler.oneOf(nodes).cutOffFor(faultMicros()));
    include(actions, 50, () -> stream().trimTo(scheduler.between(0, 12)));
    include(actions, 15, () -> onNewClock(stream()).delete());
    include(actions, 25, () -> onNewClock(stream()).loseNewest(scheduler.between(1, 4)));
    include(actions, 15, this::saveOrRestore);
    return actions;
  }

  private void include(List<Runnable> actions, int percentOfRuns, Runnable action) {
    if (scheduler.chance(percentOfRuns)) {
      actions.addAll(Collections.nCopies(scheduler.between(1, 2), action));
    }
  }

  private void publish(int entries, int leastBytes, int mostBytes) {
    FakeStream stream = stream();
    for (int i = 0; i < entries; i++) {
      stream.addText(scheduler.between(leastBytes, mostBytes));
    }
  }

  /**
   * A partition ends a batch at 256 KB. An entry just short of that, which Redis then loses, puts a
   * gap at the very end of a batch, and a client then resumes from that entry.
   */
  private void loseTheEntryThatFillsABatch() {
    FakeStream stream = stream();
    stream.addText((256 << 10) - scheduler.between(65, 85));
    String id = stream.held().get(stream.held().size() - 1).id;
    scheduler.runFor(scheduler.delayMicros(stepMicros));
    stream.loseNewest(1);
    for (int i = 0; i < 3; i++) {
      scheduler.runFor(scheduler.delayMicros(stepMicros));
      connect(stream, id);
    }
  }

  private void connect(FakeStream stream, String after) {
    if (clients.size() >= MAX_CLIENTS) {
      leave();
    }
    SimulatedNode node = scheduler.oneOf(nodes);
    Entry position = node.source.position(stream);
    if (after != null && position == null) {
      coverage.add(Coverage.Path.RESUME_OPENS_ROOM);
    } else if (after != null && stream.indexOf(after) >= 0 && !after.equals(position.id)) {
      coverage.add(
          EntryId.isAfter(after, position.id)
              ? Coverage.Path.RESUME_AHEAD_OF_NODE
              : Coverage.Path.RESUME_BEHIND_NODE);
    }
    Oracle oracle = new Oracle(scheduler, coverage, "client" + ++clientsEver, stream, after);
    clients.add(node.connect(oracle, after));
  }

  private void leave() {
    if (!clients.isEmpty()) {
      SimulatedClient client = scheduler.oneOf(clients);
      scheduler.log("%s: leaves", client.oracle());
      clients.remove(client);
      client.disconnect();
      departed.add(client.oracle());
    }
  }

  private void reconnect() {
    leave();
    if (!departed.isEmpty()) {
      resume(departed.remove(departed.size() - 1));
    }
  }

  private void resumeDeparted() {
    if (!departed.isEmpty()) {
      resume(departed.remove(0));
    }
  }

  /** Resumes a client, at times from an older cursor, as if its last frames never arrived. */
  private void resume(Oracle earlier) {
    List<String> cursors = earlier.cursors();
    int lost = scheduler.chance(70) ? 0 : scheduler.between(1, 5);
    connect(
        earlier.stream,
        cursors.isEmpty() ? null : cursors.get(Math.max(0, cursors.size() - 1 - lost)));
  }

  private void resumeAmongNewest(int entries) {
    FakeStream stream = stream();
    List<Entry> history = stream.history();
    if (!history.isEmpty()) {
      int back = scheduler.between(1, Math.min(entries, history.size()));
      connect(stream, history.get(history.size() - back).id);
    }
  }

  private void stall() {
    if (!clients.isEmpty()) {
      SimulatedClient client = scheduler.oneOf(clients);
      long micros = faultMicros();
      scheduler.log("%s: stalls for %d us", client.oracle(), micros);
      client.stallFor(micros);
    }
  }

  private void saveOrRestore() {
    if (scheduler.chance(60)) {
      stream().saveSnapshot();
    } else {
      onNewClock(stream()).restoreSnapshot();
    }
  }

  private FakeStream onNewClock(FakeStream stream) {
    if (scheduler.chance(30)) {
      stream.setClockBack(scheduler.between(1, 5000));
    }
    return stream;
  }

  private FakeStream stream() {
    return scheduler.oneOf(streams);
  }

  /** Most faults last a few steps. Some outlast the 10 s for which a new client waits. */
  private long faultMicros() {
    return scheduler.chance(3)
        ? 11 * SECOND_MICROS
        : stepMicros * scheduler.between(1, scheduler.chance(80) ? 10 : 100);
  }

  private void requireAllCompleteAfter(long micros) {
    scheduler.runFor(micros);
    clients.stream()
        .filter(SimulatedClient::isOpen)
        .forEach(open -> open.oracle().requireComplete());
  }

  /** Checks that a client that has caught up has joined its partition, and needs no more pages. */
  private void requireLiveDelivery() {
    long pages = coverage.count(Coverage.Path.PAGE_REQUESTED);
    streams.forEach(stream -> stream.addText(1));
    requireAllCompleteAfter(PROMPT_MICROS);
    if (coverage.count(Coverage.Path.PAGE_REQUESTED) > pages) {
      throw new AssertionError("a client that is complete still reads the archive");
    }
  }

  /** Checks that a client that resumes ahead of its node continues as soon as the node does. */
  private void requirePromptJoinFromAhead() {
    FakeStream stream = stream();
    nodes.forEach(node -> node.pauseSourceFor(PROMPT_MICROS / 2));
    stream.addText(1);
    connect(stream, stream.held().get(stream.held().size() - 1).id);
    scheduler.runFor(PROMPT_MICROS / 4);
    if (scheduler.chance(30)) {
      onNewClock(stream).delete();
    }
    stream.addText(1);
    requireAllCompleteAfter(PROMPT_MICROS);
  }

  private void requireNoLeak() {
    scheduler.log("everybody leaves");
    clients.forEach(SimulatedClient::disconnect);
    nodes.forEach(SimulatedNode::closeSharedSockets);
    scheduler.runFor(SECOND_MICROS);
    nodes.forEach(SimulatedNode::requireEmpty);
    if (!scheduler.isIdle()) {
      throw new AssertionError("a timer or a request outlives the last client");
    }
  }

  private void countPathsFromMetrics() {
    long replayed = 0;
    for (SimulatedNode node : nodes) {
      replayed += node.metrics.framesReplayed.sum();
      coverage.add(Coverage.Path.CLIENT_FELL_BEHIND, node.metrics.slowClients.sum());
    }
    if (replayed > coverage.count(Coverage.Path.FRAME_IN_PAGE)) {
      coverage.add(Coverage.Path.REPLAY_FROM_RECENT_FRAMES);
    }
  }
}
