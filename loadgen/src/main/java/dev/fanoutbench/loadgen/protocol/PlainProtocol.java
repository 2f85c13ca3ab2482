package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.util.Map;
import java.util.Optional;

/**
 * Any server that passes published texts on. A client is subscribed as soon as it has connected,
 * and ignores frames that hold no message.
 *
 * @param gap what a notice of lost messages contains
 */
public record PlainProtocol(Optional<Resume> resume, Optional<BytePattern> gap)
    implements Protocol {
  /** With the subprotocol {@link #NCHAN_SUBPROTOCOL}, a frame starts with header lines. */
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
   * Where the cursor is, and how it goes back.
   *
   * @param query the name of a parameter
   * @param frame sent in place of the frame that joins
   */
  public record Resume(CursorPattern cursor, Optional<String> query, Optional<Template> frame) {}

  @Override
  public boolean promisesCursors() {
    return resume.isPresent();
  }

  @Override
  public Handler converse(ProtocolContext context) {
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

  /** In a batch, a notice keeps its place among the messages. */
  private void read(byte[] bytes, int from, int to, ProtocolContext context) {
    boolean heard = false;
    int rest = from;
    for (int at; gap.isPresent() && (at = gap.get().first(bytes, rest, to)) >= 0; ) {
      heard |= context.onMessages(bytes, rest, at);
      context.onGap("notice");
      rest = at + gap.get().length();
    }
    heard |= context.onMessages(bytes, rest, to);
    if (heard && resume.isPresent()) {
      resume.get().cursor.read(bytes, from, to, context);
    }
  }
}
