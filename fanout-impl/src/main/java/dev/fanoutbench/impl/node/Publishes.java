package dev.fanoutbench.impl.node;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.PublishException;
import dev.fanoutbench.impl.support.Threads;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/**
 * The texts that one client sent and Redis has yet to answer. Answers reach the client in order,
 * and its socket is not read while too many are open. Belongs to the client's loop.
 */
final class Publishes {
  private static final long MAX_OPEN_BYTES = 1 << 20;
  private static final int TEXT_OVERHEAD_BYTES = 256;

  private static final int HELD_OVERHEAD_BYTES = 32;

  private record Open(long weight, CompletableFuture<Void> result) {}

  private final Socket socket;
  private final Request request;
  private final Sink sink;
  private final Metrics metrics;
  private final Consumer<List<Frame>> answer;
  private final Runnable evicted;
  private final ReceiveBudget.Account account;

  private final Deque<byte[]> held = new ArrayDeque<>(0);
  private final Deque<Open> open = new ArrayDeque<>(0);
  private final CompletableFuture<Void> settled = new CompletableFuture<>();
  private long openBytes;
  private long heldBytes;
  private boolean started;
  private boolean awaiting;
  private boolean stopped;
  private boolean paused;

  /** {@code evicted} is run when texts were dropped because the node has no memory for them. */
  Publishes(
      Socket socket,
      Request request,
      Sink sink,
      Shared shared,
      Consumer<List<Frame>> answer,
      Runnable evicted) {
    this.socket = socket;
    this.request = request;
    this.sink = sink;
    this.metrics = shared.metrics();
    this.answer = answer;
    this.evicted = evicted;
    this.account = shared.receiveBudget().account(socket.loop(), this::evict);
  }

  void add(byte[] text) {
    if (stopped) {
      return;
    }
    openBytes += weight(text);
    heldBytes += text.length + HELD_OVERHEAD_BYTES;
    held.add(text);
    publishHeld();
  }

  /** Texts are held until now, so that a client hears what it sends before {@code subscribed}. */
  void start() {
    started = true;
    publishHeld();
  }

  /** Takes no more texts, and completes when those taken have been answered. */
  CompletableFuture<Void> stop() {
    stopped = true;
    start();
    return settled;
  }

  /** Drops the texts of a client that the node closes before {@code subscribed}. */
  void discardUnlessStarted() {
    if (!started) {
      discardHeld();
    }
  }

  boolean isPaused() {
    return paused;
  }

  /** A busy sink gets one text at a time, so that fast clients cannot fill it for the others. */
  private void publishHeld() {
    while (started && !held.isEmpty() && (open.isEmpty() || !sink.isBusy())) {
      byte[] text = held.remove();
      heldBytes -= text.length + HELD_OVERHEAD_BYTES;
      open.add(new Open(weight(text), sink.publish(request.room(), text)));
    }
    if (!account.resize(heldBytes)) {
      evict();
    }
    setPaused(
        (started && !held.isEmpty()) || openBytes > (paused ? MAX_OPEN_BYTES / 2 : MAX_OPEN_BYTES));
    if (!open.isEmpty() && !awaiting) {
      awaitOldest();
    } else if (open.isEmpty() && stopped) {
      settled.complete(null);
    }
  }

  private void evict() {
    metrics.refusedClients.increment();
    discardHeld();
    evicted.run();
  }

  private void discardHeld() {
    held.forEach(text -> openBytes -= weight(text));
    held.clear();
    heldBytes = 0;
    account.resize(0);
  }

  private void awaitOldest() {
    awaiting = true;
    Runnable answerOnLoop = () -> socket.loop().execute(this::answerInOrder);
    Threads.whenDone(
        open.element().result, published -> answerOnLoop.run(), failure -> answerOnLoop.run());
  }

  private void answerInOrder() {
    awaiting = false;
    List<Frame> answers = new ArrayList<>();
    while (!open.isEmpty() && open.element().result.isDone()) {
      Open done = open.remove();
      openBytes -= done.weight;
      try {
        done.result.join();
        if (request.acks()) {
          answers.add(Frame.ACK);
        }
      } catch (CompletionException e) {
        metrics.failedPublishes.increment();
        answers.add(Frame.error((PublishException) requireNonNull(e.getCause())));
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
