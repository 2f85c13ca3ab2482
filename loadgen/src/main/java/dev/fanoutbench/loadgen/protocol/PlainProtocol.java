package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.util.Map;
import java.util.Optional;

/**
 * The protocol for any server that forwards published texts. A client is subscribed as soon as it
 * has connected, and ignores frames that hold no message.
 *
 * @param gap the text that marks a notice of lost messages
 */
public record PlainProtocol(Optional<Resume> resume, Optional<BytePattern> gap)
    implements Protocol {
  /** Nchan, whose frames start with header lines under {@link #NCHAN_SUBPROTOCOL}. */
  public static final PlainProtocol NCHAN =
      new PlainProtocol(
          Optional.of(
              new Resume(
                  new CursorPattern("id: {cursor}"),
                  Optional.of("last_event_id"),
                  Optional.empty())),
          Optional.empty());

  public static final String NCHAN_SUBPROTOCOL = "ws+meta.nchan";

  /**
   * How a client finds the cursor in a frame, and sends it back to resume.
   *
   * @param query the name of the query parameter that carries the cursor
   * @param frame the frame that carries the cursor, sent instead of the join frame
   */
  public record Resume(CursorPattern cursor, Optional<String> query, Optional<Template> frame) {}

  @Override
  public boolean requiresCursors() {
    return resume.isPresent();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Handler() {
      @Override
      public Map<String, String> query() {
        String cursor = context.cursor();
        return cursor == null
            ? Map.of()
            : resume.flatMap(Resume::query).map(name -> Map.of(name, cursor)).orElse(Map.of());
      }

      @Override
      public void onOpen() {
        resume
            .flatMap(Resume::frame)
            .filter(frame -> context.cursor() != null)
            .ifPresentOrElse(context::send, context::sendJoin);
        context.onSubscribed(context.cursor());
      }

      @Override
      public void onData(byte[] bytes, int from, int to) {
        read(bytes, from, to, context);
      }
    };
  }

  /** Reads a frame, reporting its messages and gap notices in the order in which they appear. */
  private void read(byte[] bytes, int from, int to, ProtocolContext context) {
    boolean hasMessage = false;
    int rest = from;
    for (int at; gap.isPresent() && (at = gap.get().indexIn(bytes, rest, to)) >= 0; ) {
      hasMessage |= context.onMessages(bytes, rest, at);
      context.onGap("notice");
      rest = at + gap.get().length();
    }
    hasMessage |= context.onMessages(bytes, rest, to);
    if (hasMessage && resume.isPresent()) {
      resume.get().cursor.read(bytes, from, to, context);
    }
  }
}
