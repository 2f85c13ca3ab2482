package dev.fanoutbench.impl.core;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.format.OutboundFrame;
import dev.fanoutbench.support.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * One client's commands, from their arrival until they are answered. They start in order, publishes
 * are answered in order, and the socket is not read while too many wait. Belongs to the client's
 * loop.
 */
final class CommandQueue {
  private static final long MAX_PENDING_BYTES = 1 << 20;
  private static final int TEXT_OVERHEAD_BYTES = 256;
  private static final int HELD_OVERHEAD_BYTES = 64;

  /** The client whose commands these are. */
  interface Owner {
    /** Whether a join of this room has not been answered yet. */
    boolean isJoining(String room);

    /** Whether the client is told of each publish that succeeds. */
    boolean wantsAcks();

    /** Carries out any command but a publish. */
    void run(ClientCommand command);

    /** Returns the frame that answers a publish; null if the client gets none. */
    @Nullable OutboundFrame answerTo(String room, MessageSink.@Nullable Failure failure);

    void answer(List<OutboundFrame> answers);

    /** Called when commands were dropped because the node has no memory for them. */
    void evicted();
  }

  private record Held(ClientCommand command, int bytes) {}

  /** A publish that Redis has not answered yet. */
  private record Pending(String room, int bytes, CompletableFuture<Void> result) {}

  private final ClientSocket socket;
  private final MessageSink sink;
  private final NodeMetrics metrics;
  private final Owner owner;
  private final ReceiveBudget.ClientShare share;
  private final Deque<Held> held = new ArrayDeque<>(0);
  private final Deque<Pending> pending = new ArrayDeque<>(0);
  private final CompletableFuture<Void> allAnswered = new CompletableFuture<>();
  private long pendingBytes;
  private long heldBytes;
  private boolean advancing;
  private boolean stopped;
  private boolean paused;

  private boolean oldestHasCallback;

  /** Whether anything waits for the oldest publish to succeed. The publisher's thread reads it. */
  private volatile boolean successIsAwaited;

  CommandQueue(ClientSocket socket, MessageSink sink, NodeContext context, Owner owner) {
    this.socket = socket;
    this.sink = sink;
    this.metrics = context.metrics();
    this.owner = owner;
    this.share = context.receiveBudget().share(socket.loop(), this::evict);
  }

  /** Adds a command that came as a text of this size. */
  void add(ClientCommand command, int bytes) {
    if (stopped) {
      return;
    }
    pendingBytes += (long) bytes + TEXT_OVERHEAD_BYTES;
    heldBytes += (long) bytes + HELD_OVERHEAD_BYTES;
    held.add(new Held(command, bytes));
    advance();
  }

  /** Stops accepting commands. The result completes when all accepted ones are answered. */
  CompletableFuture<Void> stop() {
    stopped = true;
    advance();
    return allAnswered;
  }

  /** Drops the commands that have not started. */
  void discardHeld() {
    held.forEach(each -> release(each.bytes));
    held.clear();
    heldBytes = 0;
    share.resize(0);
  }

  boolean isPaused() {
    return paused;
  }

  /** Answers the publishes that have ended, and starts the commands that need wait no longer. */
  void advance() {
    if (advancing) {
      return;
    }
    advancing = true;
    try {
      answerInOrder();
      while (!held.isEmpty()
          && !awaitsJoin(held.element().command)
          && !awaitsRedis(held.element().command)) {
        start(held.remove());
      }
    } finally {
      advancing = false;
    }
    if (!share.resize(heldBytes)) {
      evict();
    }
    setPaused(
        (!held.isEmpty() && !awaitsJoin(held.element().command))
            || pendingBytes > (paused ? MAX_PENDING_BYTES / 2 : MAX_PENDING_BYTES));
    if (!pending.isEmpty()) {
      awaitOldest();
    } else if (stopped) {
      allAnswered.complete(null);
    }
  }

  /**
   * A publish waits for the join of its room, so that the sender receives it too. So does a leave,
   * which keeps a client from opening rooms faster than Redis answers.
   */
  private boolean awaitsJoin(ClientCommand command) {
    return !stopped
        && ((command instanceof ClientCommand.Publish publish && owner.isJoining(publish.room()))
            || (command instanceof ClientCommand.Leave leave && owner.isJoining(leave.room())));
  }

  /**
   * A busy sink gets one publish at a time, so that fast clients cannot starve the others. The
   * answer to a leave or a refused command follows those of the publishes before it.
   */
  private boolean awaitsRedis(ClientCommand command) {
    return !pending.isEmpty()
        && (command instanceof ClientCommand.Publish
            ? sink.isBusy()
            : !(command instanceof ClientCommand.Join));
  }

  private void start(Held next) {
    heldBytes -= (long) next.bytes + HELD_OVERHEAD_BYTES;
    if (next.command instanceof ClientCommand.Publish publish) {
      pending.add(
          new Pending(publish.room(), next.bytes, sink.publish(publish.room(), publish.text())));
    } else {
      release(next.bytes);
      owner.run(next.command);
    }
  }

  private void evict() {
    metrics.refusedClients.increment();
    discardHeld();
    owner.evicted();
  }

  /**
   * Has the end of the oldest publish wake the loop. A success that nothing waits for does not, and
   * is left for the client's next command to find.
   */
  private void awaitOldest() {
    successIsAwaited =
        owner.wantsAcks() || pending.size() > 1 || !held.isEmpty() || paused || stopped;
    CompletableFuture<Void> oldest = pending.element().result;
    if (!oldestHasCallback) {
      oldestHasCallback = true;
      Threads.whenDone(oldest, published -> advanceIfAwaited(), failure -> advanceOnLoop());
    } else if (oldest.isDone()) {
      advanceIfAwaited(); // Its callback may have run before anything waited.
    }
  }

  private void advanceIfAwaited() {
    if (successIsAwaited) {
      advanceOnLoop();
    }
  }

  private void advanceOnLoop() {
    socket.loop().execute(this::advance);
  }

  private void answerInOrder() {
    List<OutboundFrame> answers = new ArrayList<>();
    while (!pending.isEmpty() && pending.element().result.isDone()) {
      Pending done = pending.remove();
      oldestHasCallback = false;
      release(done.bytes);
      OutboundFrame answer = owner.answerTo(done.room, failureOf(done));
      if (answer != null) {
        answers.add(answer);
      }
    }
    if (!answers.isEmpty()) {
      owner.answer(answers);
    }
  }

  private MessageSink.@Nullable Failure failureOf(Pending done) {
    try {
      done.result.join();
      return null;
    } catch (CompletionException e) {
      metrics.failedPublishes.increment();
      return (MessageSink.Failure) requireNonNull(e.getCause());
    }
  }

  private void release(int bytes) {
    pendingBytes -= (long) bytes + TEXT_OVERHEAD_BYTES;
  }

  private void setPaused(boolean pause) {
    if (pause != paused) {
      paused = pause;
      socket.setReading(!pause);
    }
  }
}
