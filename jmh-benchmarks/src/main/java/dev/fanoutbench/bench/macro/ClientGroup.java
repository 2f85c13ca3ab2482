package dev.fanoutbench.bench.macro;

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

/**
 * Many WebSocket clients of one node, which read only while their one thread is in {@link
 * #awaitAll}.
 *
 * <p>The load generator's clients cannot replace them. Those stay for a whole scheduled run or keep
 * to one room, while these benchmarks join thousands of rooms, leave by reset, and resume all at
 * once.
 */
final class ClientGroup implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofSeconds(90);
  private static final long SELECT_MILLIS = 10;

  private final InetSocketAddress node;
  private final Consumer<TimedMessage> onMessage;
  private final Selector selector = Selector.open();
  private final ByteBuffer scratch = ByteBuffer.allocate(128 << 10);
  private final List<CountingClient> clients = new ArrayList<>();

  ClientGroup(int port, Consumer<TimedMessage> onMessage) throws IOException {
    this.node = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    this.onMessage = onMessage;
  }

  void join(String roomAndQuery) throws IOException {
    connect("/rooms/" + roomAndQuery, 1);
  }

  /** Adds a client that is in all of these rooms. They must get their messages in rounds. */
  void joinAll(List<String> rooms) throws IOException {
    connect("/rooms?join=" + String.join(",", rooms), rooms.size());
  }

  private void connect(String target, int rooms) throws IOException {
    SocketChannel channel = SocketChannel.open();
    SelectionKey key;
    try {
      channel.socket().connect(node, (int) TIMEOUT.toMillis());
      key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    CountingClient client = new CountingClient(channel, target, rooms, onMessage);
    key.attach(client);
    clients.add(client);
  }

  /** Reads until the condition holds for every client. */
  void awaitAll(String what, Predicate<CountingClient> condition) throws IOException {
    long deadlineNanos = System.nanoTime() + TIMEOUT.toNanos();
    while (!clients.stream().allMatch(condition)) {
      if (System.nanoTime() - deadlineNanos > 0) {
        long behind = clients.stream().filter(condition.negate()).count();
        throw new IOException(
            behind + " clients were not " + what + " in " + Units.format(TIMEOUT));
      }
      selector.select(SELECT_MILLIS);
      for (SelectionKey key : selector.selectedKeys()) {
        ((CountingClient) key.attachment()).read(scratch);
      }
      selector.selectedKeys().clear();
    }
  }

  /** Reads, and so answers pings, for this long. */
  void readFor(Duration time) throws IOException {
    long endNanos = System.nanoTime() + time.toNanos();
    awaitAll("done", client -> System.nanoTime() - endNanos >= 0);
  }

  /** Disconnects all clients: half with a close frame, and half with a reset. */
  void leave() throws IOException {
    for (int i = 0; i < clients.size(); i++) {
      clients.get(i).leave(/* gracefully= */ i % 2 == 0);
    }
    awaitAll("gone", CountingClient::isGone);
    clients.clear();
  }

  @Override
  public void close() throws IOException {
    for (SelectionKey key : selector.keys()) {
      key.channel().close();
    }
    selector.close();
  }
}
