package dev.fanoutbench.impl.socket;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.core.ClientSocket;
import dev.fanoutbench.impl.core.ReceiveBudget;
import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.core.SocketLoop;
import dev.fanoutbench.impl.format.CloseCode;
import dev.fanoutbench.impl.socket.Handshake.Refusal;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Handles everything that one connection receives, from its handshake to its close frame, the same
 * way on every socket layer. Belongs to the connection's loop.
 */
public final class InboundHandler {
  private static final int MAX_REQUEST_BYTES = 32 << 10;

  /** Past this many unsent pongs, only the latest ping is answered, as RFC 6455 allows. */
  private static final int MAX_UNSENT_PONGS = 16;

  private final FrameSender socket;
  private final RoomHub hub;
  private final ConnectionLimit.Slot slot;
  private final ReceiveBuffer buffer;
  private final SocketLoop.Timer handshakeTimeout;

  /** Null until the handshake has been answered. */
  private @Nullable FrameDecoder decoder;

  /** Null until the hub has accepted the socket, and again once it was told of the close. */
  private ClientSocket.@Nullable Listener listener;

  private boolean requestLineEmpty;
  private boolean stopped;

  public InboundHandler(FrameSender socket, RoomHub hub, ConnectionLimit.Slot slot) {
    this.socket = socket;
    this.hub = hub;
    this.slot = slot;
    this.buffer = new ReceiveBuffer(hub.receiveBudget().share(socket.loop(), this::evict));
    this.handshakeTimeout = socket.loop().after(SocketServer.HANDSHAKE_TIMEOUT, socket::abort);
  }

  /** Consumes the connection's next bytes, and keeps no reference to their buffer. */
  public void read(ByteBuffer bytes) {
    try {
      while (!stopped && bytes.hasRemaining()) {
        if (decoder == null) {
          readRequest(bytes);
        } else {
          decoder.decode(bytes);
        }
      }
      if (!buffer.retain()) {
        evict();
      }
    } catch (Refusal refusal) {
      refuse(refusal);
    } catch (FrameDecoder.Violation violation) {
      close(violation.closeCode, String.valueOf(violation.getMessage()));
    }
  }

  /** Discards all further input, because the socket is closing. */
  public void stop() {
    stopped = true;
    handshakeTimeout.cancel();
    buffer.clear();
    slot.setEvictable(true);
  }

  /** Records that nothing more will come from the client. */
  public void closed() {
    stop();
    ClientSocket.Listener client = listener;
    listener = null;
    if (client != null) {
      client.closed();
    }
  }

  private void readRequest(ByteBuffer bytes) throws Refusal {
    int end = endOfRequest(bytes);
    int count = (end < 0 ? bytes.limit() : end) - bytes.position();
    if (buffer.length() + count > MAX_REQUEST_BYTES) {
      throw new Refusal("431 Request Header Fields Too Large", "A handshake holds at most 32 KB.");
    }
    buffer.append(bytes, count, MAX_REQUEST_BYTES);
    if (end >= 0) {
      open(Handshake.parse(buffer.take()));
    }
  }

  /** Returns the position after the first empty line, or -1 if that has not arrived. */
  private int endOfRequest(ByteBuffer bytes) {
    for (int i = bytes.position(); i < bytes.limit(); i++) {
      byte next = bytes.get(i);
      if (next == '\n' && requestLineEmpty) {
        return i + 1;
      }
      requestLineEmpty = next == '\n' || (next == '\r' && requestLineEmpty);
    }
    return -1;
  }

  private void open(Handshake handshake) throws Refusal {
    if (!handshake.origins().stream().allMatch(hub.limits()::allowsOrigin)) {
      hub.metrics().refusedClients.increment();
      throw new Refusal("403 Forbidden", "Pages of this origin may not connect.");
    }
    handshakeTimeout.cancel();
    if (socket.upgrade(handshake.key())) {
      slot.setEvictable(false);
      decoder = new FrameDecoder(hub.limits().maxFrameBytes(), buffer, new Frames());
      listener = hub.accept(socket, handshake.target(), handshake.headers());
    } else {
      stop();
      socket.abort();
    }
  }

  private void evict() {
    hub.metrics().refusedClients.increment();
    if (decoder == null) {
      refuse(new Refusal("503 Service Unavailable", "The node has no memory left for requests."));
    } else {
      close(CloseCode.TRY_AGAIN, ReceiveBudget.EXHAUSTED);
    }
  }

  private void refuse(Refusal refusal) {
    stop();
    socket.refuse(refusal.response());
  }

  private void close(int code, String reason) {
    closed();
    socket.close(code, reason);
  }

  private final class Frames implements FrameDecoder.Handler {
    private int unsentPongs;
    private byte @Nullable [] latestPing;

    @Override
    public void text(byte[] utf8) {
      requireNonNull(listener).text(utf8);
    }

    @Override
    public void ping(byte[] payload) {
      if (unsentPongs == MAX_UNSENT_PONGS) {
        latestPing = payload;
      } else {
        unsentPongs++;
        socket.pong(payload);
        if (unsentPongs == MAX_UNSENT_PONGS) {
          socket.whenDrained(this::answerLatestPing);
        }
      }
    }

    @Override
    public void pong() {
      requireNonNull(listener).pong();
    }

    @Override
    public void close(int code, String reason) {
      InboundHandler.this.close(code, reason);
    }

    private void answerLatestPing() {
      byte[] payload = latestPing;
      latestPing = null;
      unsentPongs = 0;
      if (payload != null) {
        ping(payload);
      }
    }
  }
}
