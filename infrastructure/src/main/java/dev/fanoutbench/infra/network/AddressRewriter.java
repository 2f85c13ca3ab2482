package dev.fanoutbench.infra.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces the ports that Redis announces with those of their proxies, so that a client of Sentinel
 * or Cluster never learns a way around its link. All ports have five digits, so no length changes.
 * Serves one connection.
 */
final class AddressRewriter extends ChannelInboundHandlerAdapter {
  /**
   * A port after a loopback address, as in MOVED, CLUSTER NODES, CLUSTER SLOTS and a sentinel's
   * replies and events; or in the field {@code port}, as in CLUSTER SHARDS and SENTINEL MASTERS.
   */
  private static final Pattern PORT =
      Pattern.compile(
          "(?:127\\.0\\.0\\.1[: ]|(?:127\\.0\\.0\\.1|\\$4\r\nport)\r\n(?::|\\$5\r\n))(\\d{5})");

  private static final int PORT_DIGITS = 5;
  private static final int MAX_CONTEXT_CHARS = 20;

  private final Map<Integer, Integer> proxyPorts;

  /** The end of what has been passed on, as it was received. A port may follow in the next read. */
  private String context = "";

  /** Digits at the end of a read, which may be the start of a port. No whole reply ends in one. */
  private String held = "";

  /** {@code proxyPorts} gives the port of each server's proxy, by the server's own port. */
  AddressRewriter(Map<Integer, Integer> proxyPorts) {
    this.proxyPorts = proxyPorts;
  }

  @Override
  public void channelRead(ChannelHandlerContext channel, Object data) {
    ByteBuf bytes = (ByteBuf) data;
    String rewritten = rewrite(bytes.toString(ISO_8859_1));
    bytes.release();
    if (!rewritten.isEmpty()) {
      channel.fireChannelRead(Unpooled.wrappedBuffer(rewritten.getBytes(ISO_8859_1)));
    }
  }

  /** Takes the next piece of the stream, and returns what can be passed on. */
  String rewrite(String piece) {
    String text = context + held + piece;
    int from = context.length();
    int to = text.length();
    while (to > from
        && text.length() - to < PORT_DIGITS
        && Character.isDigit(text.charAt(to - 1))) {
      to--;
    }
    StringBuilder result = new StringBuilder(text);
    for (Matcher port = PORT.matcher(text).region(0, to); port.find(); ) {
      Integer proxyPort = proxyPorts.get(Integer.parseInt(port.group(1)));
      if (proxyPort != null) {
        result.replace(port.start(1), port.end(1), proxyPort.toString());
      }
    }
    held = text.substring(to);
    context = text.substring(Math.max(0, to - MAX_CONTEXT_CHARS), to);
    return result.substring(from, to);
  }
}
