package dev.fanoutbench.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.network.Proxy;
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

/** Gives each test a room of its own, closes what it starts, and fails it for a node's bug. */
@Execution(ExecutionMode.CONCURRENT)
abstract class NodeFixture {
  private static final Queue<Throwable> BUGS = new ConcurrentLinkedQueue<>();

  final String room = "room-" + UUID.randomUUID();
  final String key = Keys.room(room);
  private final Deque<AutoCloseable> started = new ArrayDeque<>();

  /** The shared server, unless the test has called {@link #useOwnRedis}. */
  TestRedis redis;

  @BeforeEach
  final void watchForBugs() throws Exception {
    Thread.setDefaultUncaughtExceptionHandler((thread, bug) -> BUGS.add(bug));
    redis = TestRedis.shared();
  }

  @AfterEach
  final void closeAllAndReportBugs() throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
    Throwable bug = BUGS.poll();
    if (bug != null) {
      throw new AssertionError("a thread failed, in this test or one beside it", bug);
    }
  }

  final <T extends AutoCloseable> T closing(T resource) {
    started.push(resource);
    return resource;
  }

  final void useOwnRedis() throws Exception {
    useOwnRedis(Map.of());
  }

  final void useOwnRedis(Map<String, String> settings) throws Exception {
    redis = closing(TestRedis.start(settings));
  }

  final Proxy proxyToRedis() throws IOException {
    return closing(new Proxy("127.0.0.1", redis.server().address().port()));
  }

  static String url(Proxy proxy) {
    return "redis://127.0.0.1:" + proxy.port();
  }

  final FanoutNode start(Combination combination) throws IOException {
    return start(combination.node(redis.url()));
  }

  final FanoutNode start(FanoutNode.Builder node) throws IOException {
    return closing(node.start());
  }

  final FanoutPublisher publisher(Backplane backplane) throws IOException {
    return closing(FanoutPublisher.connect(backplane));
  }

  /** Publishes to the test's room, and returns when Redis has acknowledged every text. */
  final void publish(FanoutPublisher publisher, List<String> texts) {
    texts.stream()
        .map(text -> publisher.publish(room, text))
        .toList()
        .forEach(CompletableFuture::join);
  }

  final Peer connect(int port, String target) throws InterruptedException {
    return closing(new Peer(port, target));
  }

  /** A client of the test's room that has taken its {@code subscribed} frame. */
  final Peer join(FanoutNode node) throws Exception {
    return join(node.port(), room);
  }

  final Peer join(int port, String roomAndQuery) throws Exception {
    Peer peer = connect(port, "/rooms/" + roomAndQuery);
    assertThat(peer.next()).isEqualTo("<subscribed>");
    return peer;
  }

  /** A client on a bare socket that has taken its {@code subscribed} frame. */
  final RawPeer joinRaw(int port, String roomAndQuery) throws IOException {
    RawPeer peer = closing(new RawPeer(port, roomAndQuery));
    assertThat(peer.next()).isEqualTo("<subscribed>");
    return peer;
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
    Texts.numbered(first, last).forEach(name -> redis.add(toRoom, Texts.padded(name, bytes)));
  }

  final Peer joinWithAcks(FanoutNode node) throws Exception {
    return join(node.port(), room + "?acks=1");
  }

  final Peer resume(FanoutNode node, String cursor) throws Exception {
    Peer peer = join(node.port(), room + "?after=" + cursor);
    assertThat(peer.cursor()).isEqualTo(cursor);
    return peer;
  }
}
