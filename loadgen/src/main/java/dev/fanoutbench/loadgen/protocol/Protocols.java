package dev.fanoutbench.loadgen.protocol;

import java.util.List;

/** The built-in protocols. */
public final class Protocols {
  public static final ProtocolKind DEFAULT = PlainProtocol.KIND;

  public static final List<ProtocolKind> ALL =
      List.of(
          PlainProtocol.KIND,
          FanoutProtocol.KIND,
          SocketIoProtocol.KIND,
          NchanProtocol.KIND,
          StompProtocol.KIND,
          GraphQlWsProtocol.KIND,
          SseProtocol.KIND,
          SignalRProtocol.KIND,
          ActionCableProtocol.KIND);

  private Protocols() {}
}
