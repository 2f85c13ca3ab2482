package dev.fanoutbench.impl.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.fanoutbench.support.HeapLimits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One WebSocket text frame, header included, encoded once however many clients receive it. */
public final class OutboundFrame {
  private static final byte[] NOTHING = {};
  private static final byte[] STRING_AND_OBJECT_END = {'"', '}'};
  private static final int MAX_ESCAPE_BYTES = 6;
  private static final byte FINAL_TEXT_FRAME = (byte) 0x81;

  public static final OutboundFrame ACK =
      new OutboundFrame(null, false, encode("{\"type\":\"ack\"}"));

  public static final OutboundFrame LEFT =
      new OutboundFrame(null, false, encode("{\"type\":\"left\"}"));

  /** The only instance of the gap with the reason {@code reset}. */
  public static final OutboundFrame RESET = newGap(GapReason.RESET);

  private final @Nullable String id;
  private final boolean gap;
  private final byte[] bytes;

  private OutboundFrame(@Nullable String id, boolean gap, byte[] bytes) {
    this.id = id;
    this.gap = gap;
    this.bytes = bytes;
  }

  /** Encodes a message. Bytes that are not UTF-8 become U+FFFD, as a text frame forbids them. */
  public static OutboundFrame message(@Nullable String id, byte[] data) {
    if (data.length > HeapLimits.MAX_MESSAGE_BYTES) {
      return tooLarge(id);
    }
    String text = new String(data, UTF_8);
    if (data.length > HeapLimits.MAX_MESSAGE_BYTES / MAX_ESCAPE_BYTES
        && text.chars().mapToLong(OutboundFrame::bytesInJson).sum()
            > HeapLimits.MAX_MESSAGE_BYTES) {
      return tooLarge(id);
    }
    String opening =
        id == null
            ? "{\"type\":\"message\",\"data\":\""
            : "{\"type\":\"message\",\"id\":\"" + id + "\",\"data\":\"";
    return new OutboundFrame(id, false, encode(opening, text));
  }

  /** Returns the gap that replaces a message too large for the heap. It advances the position. */
  public static OutboundFrame tooLarge(@Nullable String id) {
    return new OutboundFrame(id, true, gap(GapReason.TOO_LARGE).bytes);
  }

  /** Returns an empty frame, which advances the room's position and is not sent to clients. */
  public static OutboundFrame skipped(String id) {
    return new OutboundFrame(id, false, NOTHING);
  }

  public static OutboundFrame gap(GapReason reason) {
    return reason == GapReason.RESET ? RESET : newGap(reason);
  }

  private static OutboundFrame newGap(GapReason reason) {
    return new OutboundFrame(
        null, true, encode("{\"type\":\"gap\",\"reason\":\"", reason.toString()));
  }

  public static OutboundFrame subscribed(@Nullable String cursor) {
    return new OutboundFrame(
        null,
        false,
        cursor == null
            ? encode("{\"type\":\"subscribed\"}")
            : encode("{\"type\":\"subscribed\",\"cursor\":\"", cursor));
  }

  public static OutboundFrame error(boolean mayHaveRun, String reason) {
    return error("", mayHaveRun, reason);
  }

  /** Returns an error that names its command, if that is known, and a {@link CloseCode}. */
  public static OutboundFrame commandError(
      @Nullable String command, int code, boolean mayHaveRun, String reason) {
    String named = command == null ? "" : "\"command\":\"" + command + "\",";
    return error(named + "\"code\":" + code + ",", mayHaveRun, reason);
  }

  private static OutboundFrame error(String members, boolean mayHaveRun, String reason) {
    String outcome = mayHaveRun ? "unknown" : "failed";
    String opening =
        "{\"type\":\"error\"," + members + "\"outcome\":\"" + outcome + "\",\"reason\":\"";
    return new OutboundFrame(null, false, encode(opening, reason));
  }

  /** Returns this frame with {@code room} as its first member. A valid name needs no escapes. */
  public OutboundFrame inRoom(String room) {
    if (bytes.length == 0) {
      return this;
    }
    byte[] opening = ("{\"room\":\"" + room + "\",").getBytes(US_ASCII);
    int members = 1 + (bytes[1] < 126 ? 2 : bytes[1] == 126 ? 4 : 10);
    byte[] named =
        header(opening.length + bytes.length - members)
            .put(opening)
            .put(bytes, members, bytes.length - members)
            .array();
    return new OutboundFrame(id, gap, named);
  }

  public static List<OutboundFrame> inRoom(List<OutboundFrame> frames, String room) {
    List<OutboundFrame> named = new ArrayList<>(frames.size());
    frames.forEach(frame -> named.add(frame.inRoom(room)));
    return named;
  }

  public @Nullable String id() {
    return id;
  }

  public int size() {
    return bytes.length;
  }

  public boolean isGap() {
    return gap;
  }

  /** Concatenates the frames, as they go on the wire. The result must not be modified. */
  public static byte[] join(List<OutboundFrame> frames) {
    if (frames.size() == 1) {
      return frames.get(0).bytes;
    }
    ByteBuffer joined = ByteBuffer.allocate(Math.toIntExact(sizeOf(frames)));
    frames.forEach(frame -> joined.put(frame.bytes));
    return joined.array();
  }

  public static long sizeOf(List<OutboundFrame> frames) {
    long size = 0;
    for (OutboundFrame frame : frames) {
      size += frame.size();
    }
    return size;
  }

  /** Returns the last ID among the frames, or {@code otherwise} if no frame has an ID. */
  public static @Nullable String lastId(List<OutboundFrame> frames, @Nullable String otherwise) {
    for (int i = frames.size() - 1; i >= 0; i--) {
      if (frames.get(i).id != null) {
        return frames.get(i).id;
      }
    }
    return otherwise;
  }

  /** Returns the number of bytes that a UTF-16 code unit takes in a JSON string. */
  private static long bytesInJson(int unit) {
    if ("\"\\\b\f\n\r\t".indexOf(unit) >= 0) {
      return 2;
    }
    if (unit < 0x80) {
      return unit < ' ' ? MAX_ESCAPE_BYTES : 1;
    }
    return unit < 0x800 || Character.isSurrogate((char) unit) ? 2 : 3;
  }

  private static byte[] encode(String json) {
    return header(json.length()).put(json.getBytes(US_ASCII)).array();
  }

  /** Encodes a JSON object that ends in a string. {@code opening} includes its first quote. */
  private static byte[] encode(String opening, String lastValue) {
    byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(lastValue);
    return header(opening.length() + escaped.length + STRING_AND_OBJECT_END.length)
        .put(opening.getBytes(US_ASCII))
        .put(escaped)
        .put(STRING_AND_OBJECT_END)
        .array();
  }

  /** Returns a buffer that holds an RFC 6455 header and has space for the payload. */
  private static ByteBuffer header(int length) {
    if (length < 126) {
      return ByteBuffer.allocate(2 + length).put(FINAL_TEXT_FRAME).put((byte) length);
    }
    if (length <= 0xFFFF) {
      return ByteBuffer.allocate(4 + length)
          .put(FINAL_TEXT_FRAME)
          .put((byte) 126)
          .putShort((short) length);
    }
    return ByteBuffer.allocate(10 + length).put(FINAL_TEXT_FRAME).put((byte) 127).putLong(length);
  }
}
