package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class ServerFrameDecoderTest {
  private final List<String> received = new ArrayList<>();

  private ServerFrameDecoder decoder() {
    received.clear();
    return new ServerFrameDecoder(
        new byte[256],
        new ServerFrameDecoder.Listener() {
          @Override
          public void onData(byte[] bytes, int from, int to) {
            received.add(new String(bytes, from, to - from, US_ASCII));
          }

          @Override
          public void onControl(int opcode, byte[] payload) {
            received.add("control " + opcode);
          }
        });
  }

  private static void frame(ByteBuf wire, int firstByte, String text) {
    wire.writeByte(firstByte);
    if (text.length() < 126) {
      wire.writeByte(text.length());
    } else if (text.length() < 65_536) {
      wire.writeByte(126).writeShort(text.length());
    } else {
      wire.writeByte(127).writeLong(text.length());
    }
    wire.writeCharSequence(text, US_ASCII);
  }

  @Property(seed = "7", tries = 200)
  void findsTheSameMessagesHoweverTheBytesAreCut(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 2000) int longestRead) throws Exception {
    Random random = new Random(seed);
    ByteBuf wire = Unpooled.buffer();
    List<String> sent = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String text =
          random
              .ints(List.of(0, 1, 125, 126, 300, 65_535, 65_536).get(random.nextInt(7)), 'a', 'z')
              .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
              .toString();
      if (random.nextBoolean()) {
        frame(wire, 0x81, text);
      } else {
        frame(wire, 0x01, text.substring(0, text.length() / 2));
        frame(wire, 0x89, "");
        frame(wire, 0x80, text.substring(text.length() / 2));
        sent.add("control 9");
      }
      sent.add(text);
    }
    ServerFrameDecoder decoder = decoder();
    while (wire.isReadable()) {
      decoder.read(wire.readSlice(Math.min(wire.readableBytes(), 1 + random.nextInt(longestRead))));
    }
    assertThat(received).isEqualTo(sent);
  }

  @Test
  void refusesAnOversizedMessage() {
    ByteBuf wire = Unpooled.buffer().writeByte(0x81).writeByte(127).writeLong(1L << 40);
    assertThatThrownBy(() -> decoder().read(wire)).hasMessageContaining("over 16 MB");
  }
}
