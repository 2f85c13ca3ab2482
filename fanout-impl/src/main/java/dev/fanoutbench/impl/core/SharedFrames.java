package dev.fanoutbench.impl.core;

import org.jspecify.annotations.Nullable;

/** Encoded frames that several sockets of one loop may send. Belongs to that loop. */
final class SharedFrames implements AutoCloseable {
  private final SocketLoop loop;
  private final byte[] bytes;
  private SocketLoop.@Nullable Batch batch;

  SharedFrames(SocketLoop loop, byte[] bytes) {
    this.loop = loop;
    this.bytes = bytes;
  }

  byte[] bytes() {
    return bytes;
  }

  void sendTo(ClientSocket socket) {
    if (batch == null) {
      batch = loop.share(bytes);
    }
    batch.sendTo(socket);
  }

  @Override
  public void close() {
    if (batch != null) {
      batch.close();
      batch = null;
    }
  }
}
