package example.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Profile;
import org.springframework.messaging.Message;
import org.springframework.messaging.MessageHandler;
import org.springframework.messaging.SubscribableChannel;
import org.springframework.messaging.simp.SimpAttributes;
import org.springframework.messaging.simp.stomp.StompCommand;
import org.springframework.messaging.simp.stomp.StompHeaderAccessor;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.stereotype.Component;
import org.springframework.util.MimeTypeUtils;
import org.springframework.web.socket.WebSocketHandler;
import org.springframework.web.socket.handler.WebSocketHandlerDecorator;

/**
 * Serves SUBSCRIBE and UNSUBSCRIBE for /rooms/NAME. Like a broker, it gets only the frames that the
 * inbound channel's interceptors, such as Spring Security's, have let through.
 */
@Component
@Profile("streams")
class StompSubscriptions {
  private static final String DESTINATION_PREFIX = "/rooms/";
  private static final String ATTRIBUTE_PREFIX = "room-subscription:";
  private static final Pattern CURSOR = Pattern.compile("(0|[1-9]\\d{0,17})-(0|[1-9]\\d{0,17})");
  private static final int MAX_PER_SESSION = 100;

  private final Rooms rooms;

  /** Writes on the caller's thread. The outbound channel would queue a replay without a limit. */
  private final MessageHandler sockets;

  StompSubscriptions(
      Rooms rooms,
      @Qualifier("clientInboundChannel") SubscribableChannel inbound,
      @Qualifier("subProtocolWebSocketHandler") WebSocketHandler sockets) {
    this.rooms = rooms;
    this.sockets = (MessageHandler) WebSocketHandlerDecorator.unwrap(sockets);
    inbound.subscribe(this::onFrame);
  }

  private void onFrame(Message<?> message) {
    StompHeaderAccessor frame = StompHeaderAccessor.wrap(message);
    if (frame.getCommand() == StompCommand.UNSUBSCRIBE) {
      unsubscribe(frame, SimpAttributes.fromMessage(message));
    } else if (frame.getCommand() == StompCommand.SUBSCRIBE
        && String.valueOf(frame.getDestination()).startsWith(DESTINATION_PREFIX)) {
      subscribe(frame, SimpAttributes.fromMessage(message));
    }
  }

  private void subscribe(StompHeaderAccessor frame, SimpAttributes session) {
    String room = frame.getDestination().substring(DESTINATION_PREFIX.length());
    String cursor = frame.getFirstNativeHeader("after");
    String name = ATTRIBUTE_PREFIX + frame.getSubscriptionId();
    if (cursor != null && !CURSOR.matcher(cursor).matches()) {
      refuse(frame, "after is not a cursor");
    } else if (session.getAttribute(name) != null) {
      refuse(frame, "the subscription's id is in use");
    } else if (countSubscriptions(frame) >= MAX_PER_SESSION) {
      refuse(frame, "too many subscriptions");
    } else {
      // The session can end on another thread, and must not leave a subscription behind.
      synchronized (session.getSessionMutex()) {
        if (!session.isSessionCompleted()) {
          Runnable end =
              rooms.subscribe(room, cursor, (event, id, text) -> deliver(frame, event, id, text));
          session.setAttribute(name, end);
          session.registerDestructionCallback(name, end);
        }
      }
    }
  }

  private static void unsubscribe(StompHeaderAccessor frame, SimpAttributes session) {
    String name = ATTRIBUTE_PREFIX + frame.getSubscriptionId();
    if (session.getAttribute(name) instanceof Runnable end) {
      end.run();
      session.removeAttribute(name);
    }
  }

  private static long countSubscriptions(StompHeaderAccessor frame) {
    return frame.getSessionAttributes().keySet().stream()
        .filter(name -> name.startsWith(ATTRIBUTE_PREFIX))
        .count();
  }

  private void deliver(StompHeaderAccessor subscribe, String event, String cursor, String text) {
    StompHeaderAccessor frame = StompHeaderAccessor.create(StompCommand.MESSAGE);
    frame.setSubscriptionId(subscribe.getSubscriptionId());
    frame.setDestination(subscribe.getDestination());
    frame.setMessageId(event + "-" + cursor);
    frame.setContentType(MimeTypeUtils.TEXT_PLAIN);
    frame.setNativeHeader("event", event);
    frame.setNativeHeader("cursor", cursor);
    reply(subscribe, frame, text);
  }

  private void refuse(StompHeaderAccessor subscribe, String reason) {
    StompHeaderAccessor frame = StompHeaderAccessor.create(StompCommand.ERROR);
    frame.setMessage(reason);
    reply(subscribe, frame, "");
  }

  /** If a write fails, Spring closes the session, so no later frame can follow a lost one. */
  private void reply(StompHeaderAccessor request, StompHeaderAccessor frame, String body) {
    frame.setSessionId(request.getSessionId());
    sockets.handleMessage(
        MessageBuilder.createMessage(body.getBytes(UTF_8), frame.getMessageHeaders()));
  }
}
