package dev.fanoutbench.impl.simulation;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A simulated connection to {@code /rooms}, which gives each stay's frames to its own oracle. */
final class SharedSocket implements SocketReader {
  private static final String ROOM = "{\"room\":\"";

  final FakeSocket socket;
  private final Coverage coverage;

  /** For each room, the stays that the node has not ended yet, oldest first. */
  private final Map<String, Deque<Oracle>> stays = new HashMap<>();

  private final Set<Oracle> leaving = new HashSet<>();

  /** The rooms for which a leave is on its way, although the join has failed. */
  private final List<String> needlessLeaves = new ArrayList<>();

  SharedSocket(Scheduler scheduler, Coverage coverage, FakeLoop loop) {
    this.coverage = coverage;
    this.socket = new FakeSocket(scheduler, loop, this);
  }

  boolean canJoin(String room) {
    return socket.isOpen() && leaving.containsAll(staysIn(room));
  }

  boolean holds(Oracle stay) {
    return socket.isOpen() && staysIn(stay.stream.room).contains(stay);
  }

  void join(Oracle stay, String after) {
    staysIn(stay.stream.room).add(stay);
    socket.receive(
        "{\"type\":\"join\",\"room\":\""
            + stay.stream.room
            + (after == null ? "" : "\",\"after\":\"" + after)
            + "\"}");
  }

  void leave(Oracle stay) {
    if (holds(stay) && leaving.add(stay)) {
      socket.receive("{\"type\":\"leave\",\"room\":\"" + stay.stream.room + "\"}");
    }
  }

  @Override
  public void read(byte[] frames) {
    Set<String> rooms = new HashSet<>();
    for (String text : SocketReader.textsOf(frames)) {
      if (!text.startsWith(ROOM)) {
        throw new AssertionError("a frame names no room: " + text);
      }
      int end = text.indexOf('"', ROOM.length());
      String room = text.substring(ROOM.length(), end);
      rooms.add(room);
      read(room, "{" + text.substring(end + 2));
    }
    if (rooms.size() > 1) {
      coverage.add(Coverage.Path.ROOMS_IN_ONE_WRITE);
    }
  }

  @Override
  public void closedByNode(int code, String reason) {
    throw new AssertionError("a client of many rooms was closed: " + reason);
  }

  private void read(String room, String frame) {
    if (frame.startsWith("{\"type\":\"error\",\"command\":\"leave\"")
        && needlessLeaves.remove(room)) {
      return;
    }
    Oracle stay = staysIn(room).peek();
    if (stay == null) {
      throw new AssertionError("a frame of " + room + " came outside a stay: " + frame);
    }
    if (frame.equals("{\"type\":\"left\"}") && leaving.contains(stay)) {
      coverage.add(Coverage.Path.ROOM_LEFT);
      staysIn(room).remove();
    } else if (frame.startsWith("{\"type\":\"error\",\"command\":\"join\",\"code\":1013")) {
      stay.closedByNode(1013, frame);
      staysIn(room).remove();
      if (leaving.contains(stay)) {
        needlessLeaves.add(room);
      }
    } else {
      stay.readFrame(frame);
    }
  }

  private Deque<Oracle> staysIn(String room) {
    return stays.computeIfAbsent(room, key -> new ArrayDeque<>());
  }
}
