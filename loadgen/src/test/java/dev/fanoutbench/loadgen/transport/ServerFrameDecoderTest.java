package dev.fanoutbench.loadgen.transport;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.loadgen.protocol.Protocol;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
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

  /** The frames are the examples of RFC 7692, section 7.2.3. */
  @Test
  void inflatesEveryFormOfCompressedMessage() throws Exception {
    ServerFrameDecoder decoder = decoder();
    decoder.inflateWith(new MessageInflater());
    String whole = "c107f248cdc9c90700";
    String referringBack = "c105f200110000";
    String fragmented = "4103f248cd" + "8004c9c90700";
    String stored = "c10b000500faff48656c6c6f00";
    String finalBlock = "c108f348cdc9c9070000";
    String uncompressed = "810548656c6c6f";
    decoder.read(
        Unpooled.wrappedBuffer(
            HexFormat.of()
                .parseHex(
                    whole
                        + referringBack
                        + fragmented
                        + stored
                        + finalBlock
                        + referringBack
                        + uncompressed)));
    assertThat(received).hasSize(7).containsOnly("Hello");
  }

  @Test
  void refusesAMessageThatInflatesPastTheLimit() {
    Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
    deflater.setInput(new byte[Protocol.MAX_MESSAGE_BYTES + 1]);
    byte[] small = new byte[1 << 20];
    int length = deflater.deflate(small, 0, small.length, Deflater.SYNC_FLUSH);
    ServerFrameDecoder decoder = decoder();
    decoder.inflateWith(new MessageInflater());
    ByteBuf wire =
        Unpooled.buffer()
            .writeByte(0xc1)
            .writeByte(127)
            .writeLong(length)
            .writeBytes(small, 0, length);
    assertThatThrownBy(() -> decoder.read(wire)).hasMessageContaining("inflates to over 16 MB");
  }

  @Test
  void refusesCompressionThatWasNotAgreed() {
    ByteBuf wire = Unpooled.buffer().writeByte(0xc1).writeByte(0);
    assertThatThrownBy(() -> decoder().read(wire)).hasMessageContaining("not agreed");
  }

  @Test
  void refusesAnOversizedMessage() {
    ByteBuf wire = Unpooled.buffer().writeByte(0x81).writeByte(127).writeLong(1L << 40);
    assertThatThrownBy(() -> decoder().read(wire)).hasMessageContaining("over 16 MB");
  }
}
