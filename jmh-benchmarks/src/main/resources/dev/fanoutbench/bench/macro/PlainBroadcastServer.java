import io.lettuce.core.RedisClient;
import io.lettuce.core.api.async.RedisAsyncCommands;
import io.lettuce.core.pubsub.RedisPubSubAdapter;
import io.lettuce.core.pubsub.StatefulRedisPubSubConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.java_websocket.WebSocket;
import org.java_websocket.handshake.ClientHandshake;
import org.java_websocket.server.WebSocketServer;

/**
 * The baseline server of SideBySide: Lettuce's Pub/Sub into Java-WebSocket's {@code broadcast}.
 * Like {@code meter.c}, it shares no code with the project, and the benchmark compiles it.
 */
public final class PlainBroadcastServer extends WebSocketServer {
  private final Map<String, Set<WebSocket>> rooms = new ConcurrentHashMap<>();
  private final RedisAsyncCommands<String, String> publisher;
  private final StatefulRedisPubSubConnection<String, String> subscriber;

  private PlainBroadcastServer(int port, RedisClient redis) {
    super(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    publisher = redis.connect().async();
    subscriber = redis.connectPubSub();
  }

  public static void main(String[] arguments) {
    PlainBroadcastServer server =
        new PlainBroadcastServer(
            Integer.parseInt(arguments[0]), RedisClient.create(System.getenv("REDIS_URL")));
    server.setTcpNoDelay(true);
    server.run();
  }

  @Override
  public void onStart() {
    subscriber.addListener(
        new RedisPubSubAdapter<>() {
          @Override
          public void message(String room, String text) {
            broadcast(text, rooms.get(room));
          }
        });
  }

  @Override
  public void onOpen(WebSocket client, ClientHandshake handshake) {
    client.setAttachment(handshake.getResourceDescriptor());
    rooms.computeIfAbsent(client.getAttachment(), this::open).add(client);
  }

  @Override
  public void onMessage(WebSocket client, String text) {
    publisher.publish(client.getAttachment(), text);
  }

  @Override
  public void onClose(WebSocket client, int code, String reason, boolean remote) {
    if (client.getAttachment() instanceof String room) {
      rooms.get(room).remove(client);
    }
  }

  @Override
  public void onError(WebSocket client, Exception failure) {
    System.err.println(failure);
  }

  private Set<WebSocket> open(String room) {
    subscriber.async().subscribe(room);
    return ConcurrentHashMap.newKeySet();
  }
}
