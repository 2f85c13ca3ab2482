package dev.fanoutbench.impl.socket.netty;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.core.RoomHub;
import dev.fanoutbench.impl.socket.ConnectionLimit;
import dev.fanoutbench.impl.socket.FakeConnection;
import dev.fanoutbench.impl.socket.SendBudget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.ByteArrayOutputStream;

/** The Netty layer's pipeline on an embedded channel. */
public final class FakeNettyConnection implements FakeConnection {
  private final EmbeddedChannel channel = new EmbeddedChannel();

  public FakeNettyConnection(RoomHub hub, SendBudget budget, ConnectionLimit limit) {
    channel.freezeTime();
    channel
        .config()
        .setWriteBufferWaterMark(
            new WriteBufferWaterMark(NettySocket.WATER_MARK, NettySocket.WATER_MARK));
    channel.pipeline().addLast(new NettySocket(channel, hub, budget, limit.add(this::disconnect)));
  }

  @Override
  public void receive(byte[] bytes) {
    ByteBuf buffer = Unpooled.wrappedBuffer(bytes);
    channel.writeInbound(buffer);
    assertThat(buffer.refCnt()).isZero();
  }

  @Override
  public byte[] takeSent() {
    channel.runPendingTasks();
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    for (ByteBuf next = channel.readOutbound(); next != null; next = channel.readOutbound()) {
      sent.writeBytes(ByteBufUtil.getBytes(next));
      next.release();
    }
    return sent.toByteArray();
  }

  @Override
  public void disconnect() {
    channel.finishAndReleaseAll();
  }
}
