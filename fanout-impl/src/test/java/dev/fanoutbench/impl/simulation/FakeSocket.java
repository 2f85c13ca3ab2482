package dev.fanoutbench.impl.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.core.SocketLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;

/** A simulated client socket. It passes each write to a reader, and drains at random. */
final class FakeSocket implements ClientSocket {
  /** A write that the kernel has not accepted yet, and the callback to run once it has. */
  private record Unsent(int bytes, Runnable whenTaken) {}

  private final Scheduler scheduler;
  private final FakeLoop loop;
  private final SocketReader reader;
  private final long typicalMicros;
  private final boolean takesWritesAtOnce;
  private final Deque<Unsent> unsent = new ArrayDeque<>();
  private Listener listener;
  private long unsentBytes;
  private long stalledUntilMicros;
  private boolean open = true;

  FakeSocket(Scheduler scheduler, FakeLoop loop, SocketReader reader) {
    this.scheduler = scheduler;
    this.loop = loop;
    this.reader = reader;
    this.typicalMicros = scheduler.typicalDelayMicros();
    this.takesWritesAtOnce = scheduler.chance(60);
  }

  void connect(RoomHub hub, String target) {
    loop.runNow(() -> listener = hub.accept(this, target, Map.of()));
  }

  /** Passes a text from the client to the node. */
  void receive(String text) {
    loop.runNow(() -> listener.text(text.getBytes(UTF_8)));
  }

  boolean isOpen() {
    return open;
  }

  void stallFor(long micros) {
    stalledUntilMicros = scheduler.nowMicros() + micros;
  }

  /** Ends the connection. The node learns of it a little later. */
  void disconnect() {
    if (open) {
      open = false;
      scheduler.after(scheduler.delayMicros(typicalMicros), () -> loop.runNow(listener::closed));
    }
  }

  void write(byte[] frames) {
    requireOwnLoop();
    reader.read(frames);
    enqueue(new Unsent(frames.length, () -> {}));
  }

  @Override
  public SocketLoop loop() {
    return loop;
  }

  @Override
  public long unsentBytes() {
    requireOwnLoop();
    return unsentBytes;
  }

  @Override
  public void whenDrained(Runnable action) {
    requireOwnLoop();
    enqueue(new Unsent(0, () -> loop.execute(action)));
  }

  @Override
  public void setReading(boolean reading) {
    requireOwnLoop();
  }

  @Override
  public void ping() {
    throw new AssertionError("a ping came before its time");
  }

  @Override
  public void close(int code, String reason) {
    requireOwnLoop();
    reader.closedByNode(code, reason);
    disconnect();
  }

  private void enqueue(Unsent next) {
    unsent.add(next);
    unsentBytes += next.bytes;
    if (unsent.size() == 1 && takesWritesAtOnce) {
      drain();
    } else if (unsent.size() == 1) {
      scheduler.after(scheduler.delayMicros(typicalMicros), this::drain);
    }
  }

  private void drain() {
    if (!open) {
      return;
    }
    long stalledMicros = stalledUntilMicros - scheduler.nowMicros();
    if (stalledMicros > 0) {
      scheduler.after(stalledMicros, this::drain);
      return;
    }
    for (int left = scheduler.between(1, unsent.size()); left > 0; left--) {
      Unsent taken = unsent.remove();
      unsentBytes -= taken.bytes;
      taken.whenTaken.run();
    }
    if (!unsent.isEmpty()) {
      scheduler.after(scheduler.delayMicros(typicalMicros), this::drain);
    }
  }

  private void requireOwnLoop() {
    if (!loop.isRunning()) {
      throw new AssertionError("the socket of " + reader + " was used outside its loop");
    }
  }
}
