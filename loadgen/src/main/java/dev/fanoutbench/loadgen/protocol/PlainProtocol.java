package dev.fanoutbench.loadgen.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.workers.api.Handler;
import java.util.List;
import java.util.Optional;

/**
 * The protocol for any server that forwards published texts. A client is subscribed once it has
 * gone through the script's handshake, and ignores frames that the script does not mention.
 */
public record PlainProtocol(MessageReader messages, FrameScript script)
    implements ConfiguredResumeProtocol {
  static final ProtocolKind KIND =
      new ProtocolKind(
          "plain",
          ProtocolKind.WS,
          List.of("join", "resume", "resume.frame", "handshake", "heartbeat", "replies", "leave"),
          settings -> {
            FrameScript script = settings.script();
            return new PlainProtocol(settings.messages(), script);
          });

  @Override
  public Optional<String> whyOneRoom(boolean leaves) {
    if (script.handshake().stream()
        .anyMatch(
            step ->
                step instanceof FrameScript.Send send && send.frame().uses(Placeholders.ROOM))) {
      return Optional.of("its handshake names the room, which belongs in \"join\"");
    }
    return leaves && script.leave().isEmpty()
        ? Optional.of("its file has no \"leave\"")
        : messages.whyOneRoom();
  }

  @Override
  public Handler newHandler(ProtocolContext context) {
    return new Session(context);
  }

  private final class Session implements Handler {
    private final ProtocolContext context;
    private int step;

    Session(ProtocolContext context) {
      this.context = context;
    }

    @Override
    public ConnectOptions connectOptions() {
      return messages.webSocket(context);
    }

    @Override
    public void onOpen() {
      runHandshakeFrom(0);
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      boolean hasMessage = messages.read(bytes, from, to, context);
      boolean shakingHands = step < script.handshake().size();
      if (!shakingHands && (hasMessage || script.replies().isEmpty())) {
        return;
      }
      String frame = new String(bytes, from, to - from, UTF_8);
      if (shakingHands
          && script.handshake().get(step) instanceof FrameScript.Expect expected
          && expected.frame().matches(frame, context)) {
        runHandshakeFrom(step + 1);
      }
      if (!hasMessage) {
        reply(frame);
      }
    }

    @Override
    public void joinRoom() {
      script
          .resume()
          .filter(frame -> context.cursor() != null)
          .ifPresentOrElse(this::send, context::sendJoin);
      context.onJoinSent();
    }

    @Override
    public void leaveRoom() {
      script.leave().ifPresent(this::send);
    }

    /** Sends the handshake's frames up to the next wait. At its end, joins the rooms. */
    private void runHandshakeFrom(int first) {
      for (step = first; step < script.handshake().size(); step++) {
        if (!(script.handshake().get(step) instanceof FrameScript.Send next)) {
          return;
        }
        send(next.frame());
      }
      script
          .heartbeat()
          .ifPresent(beat -> context.repeat(beat.interval(), () -> send(beat.frame())));
      context.onReady();
    }

    /** Applies the first of the script's replies that matches a frame. */
    private void reply(String frame) {
      for (FrameScript.Reply reply : script.replies()) {
        if (reply.when().matches(frame, context)) {
          reply.answer().ifPresent(this::send);
          if (reply.reconnects()) {
            context.reconnectNow();
          }
          return;
        }
      }
    }

    private void send(Template frame) {
      context.send(context.fill(frame));
    }
  }
}
