package example;

import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.messaging.simp.config.ChannelRegistration;
import org.springframework.messaging.simp.config.MessageBrokerRegistry;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.web.socket.config.annotation.EnableWebSocketMessageBroker;
import org.springframework.web.socket.config.annotation.StompEndpointRegistry;
import org.springframework.web.socket.config.annotation.WebSocketMessageBrokerConfigurer;

/** The endpoints, and the simple broker, which also answers CONNECT and keeps the heartbeats. */
@Configuration
@EnableWebSocketMessageBroker
class StompConfig implements WebSocketMessageBrokerConfigurer {
  private static final long HEARTBEAT_MS = 3000;

  private final TaskScheduler scheduler;

  StompConfig(@Lazy @Qualifier("messageBrokerTaskScheduler") TaskScheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public void registerStompEndpoints(StompEndpointRegistry registry) {
    registry.addEndpoint("/stomp");
    registry.addEndpoint("/sockjs").withSockJS();
    // By default, Spring hands a client's frames to a thread pool, which reorders them.
    registry.setPreserveReceiveOrder(true);
  }

  @Override
  public void configureMessageBroker(MessageBrokerRegistry registry) {
    registry.setApplicationDestinationPrefixes("/app");
    registry
        .enableSimpleBroker("/topic")
        .setHeartbeatValue(new long[] {HEARTBEAT_MS, HEARTBEAT_MS})
        .setTaskScheduler(scheduler);
  }

  @Override
  public void configureClientOutboundChannel(ChannelRegistration registration) {
    registration.executor(new SessionOrderExecutor());
  }
}
