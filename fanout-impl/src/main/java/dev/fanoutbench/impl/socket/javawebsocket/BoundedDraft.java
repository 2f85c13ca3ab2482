package dev.fanoutbench.impl.socket.javawebsocket;

import java.util.List;
import org.java_websocket.WebSocketImpl;
import org.java_websocket.drafts.Draft;
import org.java_websocket.drafts.Draft_6455;
import org.java_websocket.exceptions.InvalidDataException;
import org.java_websocket.exceptions.LimitExceededException;
import org.java_websocket.framing.DataFrame;
import org.java_websocket.framing.Framedata;

/**
 * The protocol for one connection, with a limit on texts that come in fragments. The library adds
 * those up only at the last one, which a client need never send.
 */
final class BoundedDraft extends Draft_6455 {
  /** Even an empty fragment takes memory. */
  private static final int MAX_FRAGMENTS = 16_384;

  private long bytes;
  private int fragments;

  BoundedDraft(int maxTextBytes) {
    super(List.of(), maxTextBytes);
  }

  @Override
  public void processFrame(WebSocketImpl connection, Framedata frame) throws InvalidDataException {
    if (frame instanceof DataFrame) {
      bytes += frame.getPayloadData().remaining();
      fragments++;
      if (bytes > getMaxFrameSize() || fragments > MAX_FRAGMENTS) {
        throw new LimitExceededException("Message too big", getMaxFrameSize());
      }
      if (frame.isFin()) {
        bytes = 0;
        fragments = 0;
      }
    }
    super.processFrame(connection, frame);
  }

  @Override
  public Draft copyInstance() {
    return new BoundedDraft(getMaxFrameSize());
  }
}
