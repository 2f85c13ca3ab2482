package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import java.io.IOException;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Clients that together ask for more memory or descriptors than a node process has. */
@Execution(ExecutionMode.SAME_THREAD) // Each test keeps a core busy.
@ParameterizedClass
@EnumSource(Sockets.class)
class ExhaustionIT extends NodeFixture {
  /** The default heap of a {@link NodeProcess}. */
  private static final int HEAP_MEGABYTES = 96;

  /** Enough clients, at a megabyte each, for 1.5 times the heap or the direct memory. */
  private static final int CLIENTS = HEAP_MEGABYTES * 3 / 2;

  private static final int DESCRIPTORS = 400;
  private static final Path PRLIMIT = Path.of("/usr/bin/prlimit");
  private static final String LARGE_TEXT = "x".repeat(1 << 20);
  private static final byte[] LARGE_FRAME =
      RawClient.frame(RawClient.FINAL | RawClient.TEXT, LARGE_TEXT.getBytes(US_ASCII));

  @Parameter Sockets sockets;
  private NodeProcess node;

  @Test
  void onlyTheClientsWithTheOldestUnfinishedFramesAreClosed() throws Exception {
    startNode(Strategy.PUBSUB, redis.url());
    List<RawClient> announcing = joinEach(CLIENTS);
    List<RawClient> stalling = joinEach(CLIENTS);

    announcing.forEach(client -> sendUnlessDisconnected(client, Arrays.copyOf(LARGE_FRAME, 14)));
    stalling.forEach(
        client -> sendUnlessDisconnected(client, Arrays.copyOf(LARGE_FRAME, 1_000_000)));

    eventually().until(() -> node.metric("fanout_refused_clients_total") >= CLIENTS - 12);
    assertThat(stalling.get(0).next()).isEqualTo("<close 1013>");
    announcing.get(0).sendBytes(Arrays.copyOfRange(LARGE_FRAME, 14, LARGE_FRAME.length));
    assertThat(announcing.get(0).next()).isEqualTo(LARGE_TEXT);
  }

  @Test
  @Tag("long")
  void textsQueuedForRedisAreBoundedAndASmallOneIsStillPublished() throws Exception {
    startNode(Strategy.PUBSUB, urlOfNewUser("+@all", "resetchannels"));

    publishUnsubscribed(CLIENTS);
    RawClient smallSender = closing(new RawClient(node.port(), room));
    smallSender.send("small");
    publishUnsubscribed(HEAP_MEGABYTES / 4);

    eventually().until(() -> node.metric("fanout_refused_clients_total") > 0);
    changeUser("allchannels");
    assertThat(smallSender.takeThrough("small")).containsExactly("<subscribed>", "small");
    assertServes();
  }

  @Test
  @Tag("long")
  void clientsThatStopReadingAreDisconnectedAndOneThatReadsMissesNothing() throws Exception {
    useOwnRedis();
    startNode(Strategy.PUBSUB, redis.url(), "--client-buffer", "64MB");
    RawClient reading = joinRaw(node.port(), room);
    List<RawClient> stalling = joinEach(CLIENTS);

    for (int i = 0; i < CLIENTS; i++) {
      // The kernel buffers the first few megabytes.
      for (int text = 0; text < 6; text++) {
        sendUnlessDisconnected(stalling.get(i), LARGE_FRAME);
        reading.send("m" + text);
        assertThat(reading.next()).isEqualTo("m" + text);
      }
    }

    eventually().until(() -> node.metric("fanout_connections") < CLIENTS / 2);
    assertServes();
  }

  @Test
  @Tag("long")
  void clientsThatResumeOverLargeEntriesAndNeverReadAreDisconnected() throws Exception {
    useOwnRedis();
    String cursor = redis.add(room, "seen");
    for (int i = 0; i < 8; i++) {
      redis.add(room, LARGE_TEXT);
    }
    startNode(Strategy.STREAMS, redis.url());

    for (int i = 0; i < CLIENTS; i++) {
      joinRaw(node.port(), room + "?after=" + cursor);
    }

    eventually()
        .atMost(Duration.ofMinutes(2))
        .until(() -> node.metric("fanout_connections") <= HEAP_MEGABYTES / 4);
    assertServes();
  }

  @Test
  @Tag("long")
  void aBufferThatClientsShareCountsOnce() throws Exception {
    startNode(Strategy.PUBSUB, redis.url(), "--client-buffer", "64MB");
    List<RawClient> late = new ArrayList<>();
    while (late.size() < 7) {
      late.add(joinRaw(node.port(), room));
    }

    // Counted once per client, the unsent bytes would exceed a quarter of the heap.
    RawClient reading = joinRaw(node.port(), room);
    for (int i = 0; i < 8; i++) {
      reading.sendBytes(LARGE_FRAME);
      assertThat(reading.next()).isEqualTo(LARGE_TEXT);
    }
    reading.send("end");

    for (RawClient client : late) {
      assertThat(client.takeThrough("end").size()).isEqualTo(9);
    }
  }

  @Test
  @Tag("long")
  void aNodeWithFewDescriptorsRefusesWith1013AndClosesIdleConnections() throws Exception {
    List<String> program =
        new ArrayList<>(List.of("sh", "-c", "ulimit -n " + DESCRIPTORS + " && exec \"$@\"", "sh"));
    program.addAll(NodeProcess.program(HEAP_MEGABYTES));
    node = closing(NodeProcess.start(program, redis.url(), flags(Strategy.STREAMS)));
    TestClient first = join(node.port(), room);

    List<RawClient> silent = new ArrayList<>();
    for (int i = 0; i < DESCRIPTORS; i++) {
      silent.add(closing(new RawClient(node.port())));
    }
    List<String> answers = new ArrayList<>();
    for (int i = 0; i < DESCRIPTORS; i++) {
      answers.add(closing(new RawClient(node.port(), room)).next());
    }

    assertThat(answers).startsWith("<subscribed>").endsWith("<close 1013>");
    assertThat(silent.get(0).isDisconnected()).isTrue();
    first.send("hello");
    assertThat(first.next()).isEqualTo("hello");
    assertThat(node.output()).doesNotContain("Too many open files");
  }

  @Test
  void aNodeWhoseDescriptorsRunOutLogsOnceAndAcceptsAgainLater() throws Exception {
    Assumptions.assumeTrue(Files.isExecutable(PRLIMIT), "needs prlimit");
    startNode(Strategy.PUBSUB, redis.url());
    // Loading a class from a folder takes a descriptor, so load the delivery path first.
    RawClient first = joinRaw(node.port(), room);
    for (String text : List.of("one", "two")) {
      first.send(text);
      assertThat(first.next()).isEqualTo(text);
    }

    limitDescriptors(3);
    // A thread that is already blocked in accept has reserved one more descriptor.
    closing(new RawClient(node.port()));
    RawClient waiting = closing(new RawClient(node.port()));
    eventually()
        .untilAsserted(() -> assertThat(node.output()).contains("Cannot accept connections"));
    limitDescriptors(DESCRIPTORS);

    waiting.sendBytes(RawClient.handshake(room).getBytes(US_ASCII));
    assertThat(waiting.response()).startsWith("HTTP/1.1 101");
    assertServes();
    assertThat(node.output()).containsOnlyOnce("Cannot accept connections");
  }

  private void startNode(Strategy strategy, String url, String... more) throws Exception {
    List<String> flags = flags(strategy);
    flags.addAll(List.of(more));
    node = closing(NodeProcess.start(url, flags));
  }

  private List<String> flags(Strategy strategy) {
    List<String> flags = new ArrayList<>(NodeCombination.of(strategy).on(sockets).flags());
    flags.addAll(List.of("--ping", "1h"));
    return flags;
  }

  private void limitDescriptors(int most) throws Exception {
    String pid = "--pid=" + node.child().pid();
    assertThat(
            new ProcessBuilder(PRLIMIT.toString(), pid, "--nofile=" + most + ":").start().waitFor())
        .isZero();
  }

  /** Joins each client to a room of its own, so that the clients share no buffer. */
  private List<RawClient> joinEach(int count) throws IOException {
    List<RawClient> clients = new ArrayList<>();
    while (clients.size() < count) {
      clients.add(joinRaw(node.port(), UUID.randomUUID().toString()));
    }
    return clients;
  }

  private void publishUnsubscribed(int clients) throws IOException {
    for (int i = 0; i < clients; i++) {
      sendUnlessDisconnected(closing(new RawClient(node.port(), room + ".other")), LARGE_FRAME);
    }
  }

  private void assertServes() throws Exception {
    RawClient newcomer = joinRaw(node.port(), room + ".new");
    newcomer.send("hello");
    assertThat(newcomer.next()).isEqualTo("hello");
  }

  private static void sendUnlessDisconnected(RawClient client, byte[] bytes) {
    try {
      client.sendBytes(bytes);
    } catch (IOException cut) {
      assertThat(cut).isInstanceOf(SocketException.class);
    }
  }
}
