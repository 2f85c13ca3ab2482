package dev.fanoutbench.impl.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.testing.TestRedis;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Gives each test its own room, closes its resources, and fails it on an uncaught exception. */
@Execution(ExecutionMode.CONCURRENT)
public abstract class NodeFixture {
  private static final Queue<Throwable> UNCAUGHT = new ConcurrentLinkedQueue<>();

  public final String room = "room-" + UUID.randomUUID();
  public final String key = RoomKeys.room(room);
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /** The shared server, unless the test has called {@link #useOwnRedis}. */
  public TestRedis redis;

  @BeforeEach
  final void collectUncaughtExceptions() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> UNCAUGHT.add(bug));
    redis = TestRedis.shared();
  }

  @AfterEach
  final void closeAllAndReportUncaught() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
    Throwable bug = UNCAUGHT.poll();
    if (bug != null) {
      throw new AssertionError("a thread failed, in this test or one beside it", bug);
    }
  }

  public final <T extends AutoCloseable> T closing(T resource) {
    started.push(resource);
    return resource;
  }

  public final void useOwnRedis() throws Exception {
    useOwnRedis(Map.of());
  }

  final void useOwnRedis(Map<String, String> settings) throws Exception {
    redis = closing(TestRedis.start(settings));
  }

  final TcpProxy proxyToRedis() throws IOException {
    return closing(new TcpProxy("127.0.0.1", redis.server().address().port()));
  }

  static String url(TcpProxy proxy) {
    return "redis://127.0.0.1:" + proxy.port();
  }

  public final FanoutNode start(NodeCombination combination) throws IOException {
    return start(combination.node(redis.url()));
  }

  public final FanoutNode start(FanoutNode.Builder node) throws IOException {
    return closing(node.start());
  }

  public final FanoutPublisher publisher(Backplane backplane) throws IOException {
    return closing(FanoutPublisher.connect(backplane));
  }

  /** Publishes to the test's room, and returns when Redis has acknowledged every text. */
  public final void publish(FanoutPublisher publisher, List<String> texts) {
    texts.stream()
        .map(text -> publisher.publish(room, text))
        .toList()
        .forEach(CompletableFuture::join);
  }

  final TestClient connect(int port, String target) throws InterruptedException {
    return closing(new TestClient(port, target));
  }

  /** Connects a client to the test's room, and consumes its {@code subscribed} frame. */
  public final TestClient join(FanoutNode node) throws Exception {
    return join(node.port(), room);
  }

  public final TestClient join(int port, String roomAndQuery) throws Exception {
    TestClient client = connect(port, "/rooms/" + roomAndQuery);
    assertThat(client.next()).isEqualTo("<subscribed>");
    return client;
  }

  /** Connects a {@link RawClient}, and consumes its {@code subscribed} frame. */
  final RawClient joinRaw(int port, String roomAndQuery) throws IOException {
    RawClient client = closing(new RawClient(port, roomAndQuery));
    assertThat(client.next()).isEqualTo("<subscribed>");
    return client;
  }

  /** Creates a Redis user with these ACL rules, named as the room, and returns its URL. */
  final String urlOfNewUser(Object... rules) {
    redis.call("ACL", "SETUSER", room, "on", ">secret", List.of(rules));
    return redis.url().replace("//", "//" + room + ":secret@");
  }

  /** Changes what the user of {@link #urlOfNewUser} may do. */
  final void changeUser(Object... rules) {
    redis.call("ACL", "SETUSER", room, List.of(rules));
  }

  /** Runs Lua on the room's stream, {@code KEYS[1]}, so that no node sees a state in between. */
  final void atomically(String script, Object... arguments) {
    redis.call("EVAL", script, 1, key, List.of(arguments));
  }

  /** Adds {@code m1} to {@code mN} in one step. */
  final void addAtOnce(int count) {
    atomically(
        "for i = 1, ARGV[1] do redis.call('XADD', KEYS[1], '*', 'data', 'm' .. i) end", count);
  }

  /** Adds {@code mFIRST} to {@code mLAST} to a room, each padded to this size, one at a time. */
  final void addPadded(String toRoom, int first, int last, int bytes) {
    TestTexts.numbered(first, last)
        .forEach(name -> redis.add(toRoom, TestTexts.padded(name, bytes)));
  }

  final TestClient joinWithAcks(FanoutNode node) throws Exception {
    return join(node.port(), room + "?acks=1");
  }

  public final TestClient resume(FanoutNode node, String cursor) throws Exception {
    TestClient client = join(node.port(), room + "?after=" + cursor);
    assertThat(client.cursor()).isEqualTo(cursor);
    return client;
  }
}
