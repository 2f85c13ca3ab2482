package example;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.messaging.MessageChannel;
import org.springframework.messaging.handler.annotation.DestinationVariable;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.Payload;
import org.springframework.messaging.simp.stomp.StompCommand;
import org.springframework.messaging.simp.stomp.StompHeaderAccessor;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Publishes what a client sends to /app/rooms/NAME, and what a backend posts to /rooms/NAME. */
@RestController
class RoomController {
  private final RoomPublisher publisher;
  private final MessageChannel clients;

  RoomController(
      RoomPublisher publisher, @Qualifier("clientOutboundChannel") MessageChannel clients) {
    this.publisher = publisher;
    this.clients = clients;
  }

  @MessageMapping("/rooms/{room}")
  void send(@DestinationVariable String room, @Payload String text, StompHeaderAccessor send) {
    publisher.publish(room, text);
    // Spring leaves receipts to an external broker, which never sees this frame.
    if (send.getReceipt() != null) {
      StompHeaderAccessor receipt = StompHeaderAccessor.create(StompCommand.RECEIPT);
      receipt.setSessionId(send.getSessionId());
      receipt.setReceiptId(send.getReceipt());
      clients.send(MessageBuilder.createMessage(new byte[0], receipt.getMessageHeaders()));
    }
  }

  @PostMapping("/rooms/{room}")
  void post(@PathVariable String room, @RequestBody String text) {
    publisher.publish(room, text);
  }
}
