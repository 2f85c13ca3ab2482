package dev.fanoutbench.contract;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.java_websocket.client.WebSocketClient;
import org.java_websocket.handshake.ServerHandshake;

/** A client that keeps only {@link Peer#describe} of each frame, so it can take any amount. */
final class SummaryPeer extends WebSocketClient implements AutoCloseable {
  private final BlockingQueue<String> summaries = new LinkedBlockingQueue<>();

  private SummaryPeer(int port, String roomAndQuery) {
    super(URI.create("ws://127.0.0.1:" + port + "/rooms/" + roomAndQuery));
  }

  /** Returns a client that has taken its {@code subscribed} frame. */
  static SummaryPeer join(int port, String roomAndQuery) throws InterruptedException {
    SummaryPeer peer = new SummaryPeer(port, roomAndQuery);
    peer.setDaemon(true);
    peer.setConnectionLostTimeout(0);
    peer.connect();
    assertThat(peer.take(1)).containsExactly("<subscribed>");
    return peer;
  }

  List<String> take(int count) throws InterruptedException {
    List<String> taken = new ArrayList<>();
    while (taken.size() < count) {
      String next = summaries.poll(Patience.TIMEOUT.toSeconds(), SECONDS);
      assertThat(next).as("frame %d", taken.size() + 1).isNotNull().doesNotStartWith("<closed");
      taken.add(next);
    }
    return taken;
  }

  @Override
  public void onOpen(ServerHandshake handshake) {}

  @Override
  public void onMessage(String frame) {
    try {
      summaries.add(Peer.describe(frame));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void onClose(int code, String reason, boolean remote) {
    summaries.add("<closed " + code + " " + reason + ">");
  }

  @Override
  public void onError(Exception error) {
    summaries.add("<closed by " + error + ">");
  }
}
