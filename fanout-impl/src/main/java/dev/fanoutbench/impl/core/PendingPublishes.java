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
import java.util.function.Consumer;

/**
 * One client's publishes that Redis has not yet answered. The client gets their results in order,
 * and its socket is not read while too many are pending. Belongs to the client's loop.
 */
final class PendingPublishes {
  private static final long MAX_PENDING_BYTES = 1 << 20;
  private static final int TEXT_OVERHEAD_BYTES = 256;

  private static final int HELD_OVERHEAD_BYTES = 32;

  private record Pending(long weight, CompletableFuture<Void> result) {}

  private final ClientSocket socket;
  private final JoinRequest request;
  private final MessageSink sink;
  private final NodeMetrics metrics;
  private final Consumer<List<OutboundFrame>> answer;
  private final Runnable onEvicted;
  private final ReceiveBudget.ClientShare share;

  private final Deque<byte[]> held = new ArrayDeque<>(0);
  private final Deque<Pending> pending = new ArrayDeque<>(0);
  private final CompletableFuture<Void> allAnswered = new CompletableFuture<>();
  private long pendingBytes;
  private long heldBytes;
  private boolean started;
  private boolean awaiting;
  private boolean stopped;
  private boolean paused;

  /** {@code onEvicted} runs when messages were dropped because the node has no memory for them. */
  PendingPublishes(
      ClientSocket socket,
      JoinRequest request,
      MessageSink sink,
      NodeContext context,
      Consumer<List<OutboundFrame>> answer,
      Runnable onEvicted) {
    this.socket = socket;
    this.request = request;
    this.sink = sink;
    this.metrics = context.metrics();
    this.answer = answer;
    this.onEvicted = onEvicted;
    this.share = context.receiveBudget().share(socket.loop(), this::evict);
  }

  void add(byte[] text) {
    if (stopped) {
      return;
    }
    pendingBytes += weight(text);
    heldBytes += text.length + HELD_OVERHEAD_BYTES;
    held.add(text);
    publishHeld();
  }

  /** Starts publishing. Messages are held until now, so that the sender receives its own. */
  void start() {
    started = true;
    publishHeld();
  }

  /** Stops accepting messages. The result completes when all accepted ones are answered. */
  CompletableFuture<Void> stop() {
    stopped = true;
    start();
    return allAnswered;
  }

  /** Drops the messages of a client that the node closes before {@code subscribed}. */
  void discardUnlessStarted() {
    if (!started) {
      discardHeld();
    }
  }

  boolean isPaused() {
    return paused;
  }

  /** Sends a busy sink one message at a time, so that fast clients cannot starve the others. */
  private void publishHeld() {
    while (started && !held.isEmpty() && (pending.isEmpty() || !sink.isBusy())) {
      byte[] text = held.remove();
      heldBytes -= text.length + HELD_OVERHEAD_BYTES;
      pending.add(new Pending(weight(text), sink.publish(request.room(), text)));
    }
    if (!share.resize(heldBytes)) {
      evict();
    }
    setPaused(
        (started && !held.isEmpty())
            || pendingBytes > (paused ? MAX_PENDING_BYTES / 2 : MAX_PENDING_BYTES));
    if (!pending.isEmpty() && !awaiting) {
      awaitOldest();
    } else if (pending.isEmpty() && stopped) {
      allAnswered.complete(null);
    }
  }

  private void evict() {
    metrics.refusedClients.increment();
    discardHeld();
    onEvicted.run();
  }

  private void discardHeld() {
    held.forEach(text -> pendingBytes -= weight(text));
    held.clear();
    heldBytes = 0;
    share.resize(0);
  }

  private void awaitOldest() {
    awaiting = true;
    Runnable answerOnLoop = () -> socket.loop().execute(this::answerInOrder);
    Threads.whenDone(
        pending.element().result, published -> answerOnLoop.run(), failure -> answerOnLoop.run());
  }

  private void answerInOrder() {
    awaiting = false;
    List<OutboundFrame> answers = new ArrayList<>();
    while (!pending.isEmpty() && pending.element().result.isDone()) {
      Pending done = pending.remove();
      pendingBytes -= done.weight;
      try {
        done.result.join();
        if (request.acks()) {
          answers.add(OutboundFrame.ACK);
        }
      } catch (CompletionException e) {
        metrics.failedPublishes.increment();
        var failure = (MessageSink.Failure) requireNonNull(e.getCause());
        answers.add(OutboundFrame.error(failure.mayHaveRun, requireNonNull(failure.getMessage())));
      }
    }
    answer.accept(answers);
    publishHeld();
  }

  private void setPaused(boolean pause) {
    if (pause != paused) {
      paused = pause;
      socket.setReading(!pause);
    }
  }

  private static long weight(byte[] text) {
    return (long) text.length + TEXT_OVERHEAD_BYTES;
  }
}
