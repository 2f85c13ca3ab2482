package example.pubsub;

import static example.RoomPublisher.KEY_PREFIX;
import static java.nio.charset.StandardCharsets.UTF_8;

import example.RoomPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Profile;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.listener.PatternTopic;
import org.springframework.data.redis.listener.RedisMessageListenerContainer;
import org.springframework.messaging.simp.SimpMessagingTemplate;

/** Relays Redis channels to /topic/NAME. A client misses what is published while it is away. */
@Configuration
@Profile("pubsub")
class PubSubConfig {
  @Bean
  RoomPublisher publisher(StringRedisTemplate redis) {
    return (room, text) -> redis.convertAndSend(KEY_PREFIX + room, text);
  }

  @Bean
  RedisMessageListenerContainer relay(RedisConnectionFactory redis, SimpMessagingTemplate broker) {
    RedisMessageListenerContainer container = new RedisMessageListenerContainer();
    container.setConnectionFactory(redis);
    // The default executor starts a thread for each message, which reorders them.
    container.setTaskExecutor(new SyncTaskExecutor());
    container.addMessageListener(
        (message, pattern) -> {
          String room = new String(message.getChannel(), UTF_8).substring(KEY_PREFIX.length());
          broker.convertAndSend("/topic/" + room, new String(message.getBody(), UTF_8));
        },
        new PatternTopic(KEY_PREFIX + "*"));
    return container;
  }
}
