package dev.fanoutbench.loadgen.protocol;

import dev.fanoutbench.infra.template.Template;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * The frames that a target file tells a client to exchange with a server of no built-in protocol.
 *
 * @param handshake the steps that start each connection, before the client joins its room
 * @param resume the frame that carries the cursor, sent instead of the join frame
 * @param leave the frame that a client sends before it disconnects on purpose
 */
public record FrameScript(
    List<Step> handshake,
    Optional<Template> resume,
    Optional<Heartbeat> heartbeat,
    List<Reply> replies,
    Optional<Template> leave) {
  public static final FrameScript NONE =
      new FrameScript(List.of(), Optional.empty(), Optional.empty(), List.of(), Optional.empty());

  /** One step of the handshake. */
  public sealed interface Step {}

  /** Sends a frame. */
  public record Send(Template frame) implements Step {}

  /** Waits for a frame. */
  public record Expect(FramePattern frame) implements Step {}

  /** A frame that the client sends at an interval, from the end of the handshake. */
  public record Heartbeat(Duration interval, Template frame) {}

  /** What the client does about a frame that holds no message: answer it, reconnect, or both. */
  public record Reply(FramePattern when, Optional<Template> answer, boolean reconnects) {}
}
