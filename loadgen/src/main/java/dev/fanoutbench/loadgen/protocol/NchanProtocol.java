package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.workers.api.Handler;
import java.util.List;

/** Nchan's {@code ws+meta.nchan}, in which each frame has header lines, a blank line and a body. */
record NchanProtocol() implements Protocol {
  static final ProtocolKind KIND =
      new ProtocolKind("nchan", ProtocolKind.WS, List.of("join"), settings -> new NchanProtocol());

  private static final BytePattern END_OF_HEADERS = new BytePattern("\n\n");
  private static final CursorPattern ID = new CursorPattern("id: {cursor}");

  @Override
  public boolean requiresCursors() {
    return true;
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Handler() {
      @Override
      public ConnectOptions connectOptions() {

        return ConnectOptions.WEBSOCKET
            .withHeader(ConnectOptions.SUBPROTOCOL, "ws+meta.nchan")
            .withCursor("last_event_id", context.cursor());
      }

      @Override
      public void onOpen() {
        context.sendJoin();
        context.onSubscribed(context.cursor());
      }

      @Override
      public void onData(byte[] bytes, int from, int to) {
        if (context.onMessages(bytes, from, to)) {
          ID.read(bytes, from, Math.max(from, END_OF_HEADERS.indexIn(bytes, from, to)), context);
        }
      }
    };
  }
}
