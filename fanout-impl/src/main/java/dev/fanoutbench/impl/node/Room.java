package dev.fanoutbench.impl.node;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A room that has clients on this node. Spreads what its source delivers over one lane per loop.
 */
final class Room implements Inlet {
  private final String name;
  private final Shared shared;
  private final Map<Loop, Lane> lanes = new HashMap<>();
  private @Nullable Feed feed;
  private @Nullable String position;
  private boolean live;
  private @Nullable String trouble;
  private @Nullable String readFailure;
  private @Nullable String replayFailure;
  private @Nullable String reported;
  private boolean closed;

  Room(String name, Shared shared) {
    this.name = name;
    this.shared = shared;
  }

  void open(Source source) {
    Feed opened = source.open(this);
    synchronized (this) {
      feed = opened;
    }
    shared.metrics().rooms.increment();
  }

  void close() {
    Feed opened;
    synchronized (this) {
      shared.metrics().unavailableRooms.closed(name);
      closed = true;
      opened = requireNonNull(feed);
    }
    opened.close();
    shared.metrics().rooms.decrement();
  }

  synchronized Lane lane(Loop loop) {
    return lanes.computeIfAbsent(
        loop, key -> new Lane(loop, shared, archiveFor(loop), position, live));
  }

  synchronized String trouble() {
    return requireNonNullElse(trouble, "Redis did not answer");
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public synchronized void live(@Nullable String from) {
    if (!live) {
      live = true;
      position = position == null ? from : position;
      trouble = null;
      report();
      lanes.values().forEach(lane -> lane.live(from));
    }
  }

  @Override
  public synchronized void unavailable(String reason) {
    trouble = reason;
    report();
    if (live) {
      live = false;
      lanes.values().forEach(Lane::unavailable);
    }
  }

  @Override
  public synchronized void readFailure(@Nullable String reason) {
    readFailure = reason;
    report();
  }

  @Override
  public void deliver(List<Frame> frames) {
    shared.backlog().awaitSpace();
    synchronized (this) {
      position = Frame.lastId(frames, position);
      for (Lane lane : lanes.values()) {
        lane.offer(frames);
      }
    }
  }

  @Override
  public synchronized CompletableFuture<Void> sent() {
    return CompletableFuture.allOf(
        lanes.values().stream().map(Lane::sent).toArray(CompletableFuture<?>[]::new));
  }

  @Override
  public synchronized CompletableFuture<Void> drained() {
    return CompletableFuture.allOf(
        lanes.values().stream().map(Lane::drained).toArray(CompletableFuture<?>[]::new));
  }

  private @Nullable Archive archiveFor(Loop loop) {
    Archive archive = requireNonNull(feed).archive();
    return archive == null ? null : new ReportingArchive(archive, loop, this::replayFailure);
  }

  private synchronized void replayFailure(@Nullable String reason) {
    replayFailure = reason;
    report();
  }

  private void report() {
    String reason = trouble != null ? trouble : readFailure != null ? readFailure : replayFailure;
    if (closed || Objects.equals(reason, reported)) {
      return;
    }
    reported = reason;
    if (reason == null) {
      shared.metrics().unavailableRooms.recovered(name);
    } else {
      shared.metrics().unavailableRooms.failed(name, reason);
    }
  }
}
