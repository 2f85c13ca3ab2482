package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.workers.api.Handler;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Server-Sent Events, read as the HTML standard tells an {@code EventSource} to. Events of any type
 * may hold messages.
 */
record SseProtocol(MessageReader messages) implements Protocol {
  static final ProtocolKind KIND =
      new ProtocolKind("sse", List.of("http"), List.of("resume"), SseProtocol::read);

  private static final BytePattern BYTE_ORDER_MARK = new BytePattern("\ufeff");
  private static final BytePattern COLON = new BytePattern(":");
  private static final Pattern MILLISECONDS = Pattern.compile("\\d{1,9}");

  private static Protocol read(ProtocolSettings settings) {
    if (settings.publishesOnSocket()) {
      throw settings.error("publish.via", "an event stream only goes one way; publish via http");
    }
    if (settings.has("resume.cursor") || settings.has("resume.query")) {
      throw settings.error(
          "resume", "sse resumes with Last-Event-ID, so \"resume\" takes only \"gap\"");
    }
    return new SseProtocol(settings.messages());
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;
    private final RecordBuffer lines;
    private final ByteArrayOutputStream data = new ByteArrayOutputStream();
    private String type = "";

    /** The ID of the unfinished event. It becomes the cursor only when the event is complete. */
    private byte @Nullable [] id;

    private boolean atStart;
    private boolean afterCarriageReturn;

    Session(ProtocolContext context) {
      this.context = context;
      this.lines = new RecordBuffer(context, this::decodeLine);
    }

    @Override
    public ConnectOptions connectOptions() {
      ConnectOptions options = ConnectOptions.of(ConnectOptions.Transport.EVENT_STREAM);
      String cursor = context.cursor();
      return cursor == null ? options : options.withHeader("Last-Event-ID", cursor);
    }

    @Override
    public void onOpen() {
      lines.clear();
      startEvent();
      atStart = true;
      afterCarriageReturn = false;
      context.onSubscribed(context.cursor());
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      lines.read(bytes, from, to);
    }

    /** Decodes a line, which ends in CR, LF or both. */
    private int decodeLine(byte[] bytes, int from, int to) {
      if (afterCarriageReturn && bytes[from] == '\n') {
        afterCarriageReturn = false;
        return from + 1;
      }
      int end = from;
      while (end < to && bytes[end] != '\n' && bytes[end] != '\r') {
        end++;
      }
      if (end == to) {
        return from;
      }
      boolean marked = atStart && BYTE_ORDER_MARK.matchesAt(bytes, from, end);
      int start = marked ? from + BYTE_ORDER_MARK.length() : from;
      atStart = false;
      afterCarriageReturn = bytes[end] == '\r';
      if (start == end) {
        dispatch();
      } else {
        readField(bytes, start, end);
      }
      return end + 1;
    }

    private void readField(byte[] bytes, int from, int to) {
      int colon = COLON.indexIn(bytes, from, to);
      int nameEnd = colon < 0 ? to : colon;
      int value = Math.min(to, nameEnd + (nameEnd + 1 < to && bytes[nameEnd + 1] == ' ' ? 2 : 1));
      switch (new String(bytes, from, nameEnd - from, UTF_8)) {
        case "data" -> addData(bytes, value, to);
        case "event" -> type = new String(bytes, value, to - value, UTF_8);
        case "id" -> {
          if (IntStream.range(value, to).noneMatch(at -> bytes[at] == 0)) {
            id = Arrays.copyOfRange(bytes, value, to);
          }
        }
        case "retry" -> {
          String delay = new String(bytes, value, to - value, UTF_8);
          if (MILLISECONDS.matcher(delay).matches()) {
            context.setReconnectDelay(Duration.ofMillis(Long.parseLong(delay)));
          }
        }
        default -> {}
      }
    }

    private void addData(byte[] bytes, int from, int to) {
      if (data.size() + to - from > MAX_MESSAGE_BYTES) {
        startEvent();
        context.disconnect("the server sent a message of over 16 MB");
      } else {
        data.write(bytes, from, to - from);
        data.write('\n');
      }
    }

    /** Ends an event. One without data reaches no application, but its ID counts. */
    private void dispatch() {
      if (data.size() > 0) {
        if (type.equals("error")) {
          context.onServerError("SSE error event: " + data.toString(UTF_8).strip());
        }
        // With its type in front, an event can be a gap notice by either.
        byte[] head = ("event: " + type + "\ndata: ").getBytes(UTF_8);
        byte[] event =
            ByteBuffer.allocate(head.length + data.size())
                .put(head)
                .put(data.toByteArray())
                .array();
        messages.read(event, 0, event.length, context);
      }
      if (id != null) {
        context.onId(id, 0, id.length);
      }
      startEvent();
    }

    private void startEvent() {
      data.reset();
      type = "";
      id = null;
    }
  }
}
