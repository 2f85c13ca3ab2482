package dev.fanoutbench.benchmark;

import dev.fanoutbench.support.Units;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Many clients of one node. They read only while the one thread that owns them waits here. */
final class Crowd implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);
  private static final long SELECT_MILLIS = 10;

  private final InetSocketAddress node;
  private final Consumer<Stamp> onMessage;
  private final Selector selector = Selector.open();
  private final ByteBuffer scratch = ByteBuffer.allocate(128 << 10);
  private final List<Listener> listeners = new ArrayList<>();

  Crowd(int port, Consumer<Stamp> onMessage) throws IOException {
    this.node = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    this.onMessage = onMessage;
  }

  void join(String roomAndQuery) throws IOException {
    SocketChannel channel = SocketChannel.open();
    SelectionKey key;
    try {
      channel.socket().connect(node, (int) TIMEOUT.toMillis());
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    Listener listener = new Listener(channel, roomAndQuery, onMessage);
    key.attach(listener);
    listeners.add(listener);
  }

  /** Reads until the condition holds for every client. */
  void awaitAll(String what, Predicate<Listener> condition) throws IOException {
    long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
    while (!listeners.stream().allMatch(condition)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        long behind = listeners.stream().filter(condition.negate()).count();
        throw new IOException(
            behind + " clients were not " + what + " in " + Units.format(TIMEOUT));
      }
      selector.select(SELECT_MILLIS);
      for (SelectionKey key : selector.selectedKeys()) {
        ((Listener) key.attachment()).read(scratch);
      }
      selector.selectedKeys().clear();
    }
  }

  /** Every other client says goodbye, and the rest vanish. */
  void leave() throws IOException {
    for (int i = 0; i < listeners.size(); i++) {
      listeners.get(i).leave(/* politely= */ i % 2 == 0);
    }
    awaitAll("gone", Listener::isGone);
    listeners.clear();
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }
}
