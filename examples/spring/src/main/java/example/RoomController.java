package example;

import org.springframework.messaging.handler.annotation.DestinationVariable;
import org.springframework.messaging.handler.annotation.MessageMapping;
import org.springframework.messaging.handler.annotation.Payload;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Publishes what a client sends to /app/rooms/NAME, and what a backend posts to /rooms/NAME. */
@RestController
class RoomController {
  private final RoomPublisher publisher;

  RoomController(RoomPublisher publisher) {
    this.publisher = publisher;
  }

  @MessageMapping("/rooms/{room}")
  void send(@DestinationVariable String room, @Payload String text) {
    publisher.publish(room, text);
  }

  @PostMapping("/rooms/{room}")
  void post(@PathVariable String room, @RequestBody String text) {
    publisher.publish(room, text);
  }
}
