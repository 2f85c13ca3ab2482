package dev.fanoutbench.integration.browser;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.process.NodeCommand;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.JvmCommand;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisBinaryResolver;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.openqa.selenium.By;
import org.openqa.selenium.remote.RemoteWebDriver;

@EnabledIf(
    value = "dev.fanoutbench.integration.browser.Chromium#isInstalledOrRequired",
    disabledReason = Chromium.MISSING)
class BrowserExampleIT {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final int NODE_HEAP_MEGABYTES = 96;

  private static ProcessWorkspace workspace;
  private static RemoteWebDriver browser;
  private static StandaloneDeployment redis;
  private static FanoutPublisher publisher;

  private final ExamplePage page = new ExamplePage(browser);
  private final List<Node> nodes = new ArrayList<>();
  private final String room = "room:" + UUID.randomUUID();
  private final String stream = "ws:room:" + room;

  @BeforeAll
  static void startChromiumAndRedis() throws Exception {
    workspace = new ProcessWorkspace();
    browser = Chromium.start(workspace);
    Path binary =
        RedisBinaryResolver.obtain(workspace, System.err::println)
            .orElseThrow(() -> new AssertionError("no Redis found: install redis-server"));
    redis =
        StandaloneDeployment.start(
            new ServerSpec(workspace, binary, workspace.folder(), Map.of("maxmemory", "64mb")));
    publisher = FanoutPublisher.connect(Backplane.of(redis.url(), Strategy.STREAMS));
  }

  @AfterEach
  void leaveThePageAndKillTheNodes() {
    try {
      browser.get("about:blank");
    } finally {
      nodes.forEach(Node::kill);
    }
  }

  @AfterAll
  static void stopEverything() throws Exception {
    try (var unusedWorkspace = workspace;
        var unusedRedis = redis;
        var unusedPublisher = publisher) {
      if (browser != null) {
        browser.quit();
      }
    }
  }

  @Test
  void everyMessageShowsOnceAndInOrderThoughTheNodeIsKilledInMidPublish() throws Exception {
    Node first = new Node("streams").start();
    Node second = new Node("streams");
    page.open(room, first.url(), second.url());
    awaitLiveOn(first);
    publish(numbers(1, 100));
    eventually(page::rows, numbers(1, 100));

    publish(numbers(101, 300));
    CompletableFuture<Void> death = CompletableFuture.runAsync(first::kill);
    publish(numbers(301, 600));
    death.get(TIMEOUT.toSeconds(), SECONDS);
    // No node is up for these messages, so only a resume can deliver them.
    publish(numbers(601, 900));
    second.start();
    awaitLiveOn(second);
    publish(numbers(901, 1200));

    eventually(page::rows, numbers(1, 1200));
  }

  @Test
  @Tag("long")
  void aPageThatHasSeenNoMessageResumesFromWhereItJoined() throws Exception {
    publish(List.of("before"));
    Node node = join("streams");

    node.kill();
    publish(List.of("meanwhile"));
    node.start();

    eventually(page::rows, List.of("meanwhile"));
  }

  @Test
  @Tag("long")
  void aGapPastRetentionShowsWhereTheMessagesAreMissing() throws Exception {
    Node node = join("streams");
    publish(numbers(1, 2));
    eventually(page::rows, numbers(1, 2));

    node.kill();
    publish(numbers(3, 9));
    redis.server().call("XTRIM", stream, "MAXLEN", 2);
    node.start();

    eventually(page::rows, List.of("1", "2", gap("trimmed"), "8", "9"));
  }

  @Test
  @Tag("long")
  void aGapStaysInViewBehindTenThousandReplayedMessagesUntilItIsDismissed() throws Exception {
    String notice = "Messages may be missing: 1 gap (trimmed).";
    Node node = join("streams");
    node.kill();
    String script =
        "for i = 1, 10005 do redis.call('XADD', KEYS[1], 'MAXLEN', 10000, '*', 'data', i) end";
    redis.server().call("EVAL", script, 1, stream).check();
    node.start();

    eventually(page::rows, numbers(8006, 10_005));
    eventually(page::gapNoticesInView, List.of(notice));
    assertThat(page.status()).isEqualTo(liveWithGap(node));

    node.kill();
    node.start();
    eventually(page::status, liveWithGap(node));
    assertThat(page.gapNoticesInView()).containsExactly(notice);

    page.click("#missing button");
    assertThat(page.gapNoticesInView()).isEmpty();
    assertThat(page.status()).isEqualTo("Live on " + node.url());
  }

  @Test
  void gapsAreCountedUntilThePageJoinsAgain() throws Exception {
    Node node = join("streams");
    for (String notice : List.of("1 gap (reset).", "2 gaps (reset).")) {
      redis.server().call("DEL", stream).check();
      eventually(
          () -> page.gapNoticesInView().contains("Messages may be missing: " + notice), true);
    }

    page.click("#join button");

    awaitLiveOn(node);
    assertThat(page.gapNoticesInView()).isEmpty();
  }

  @Test
  @Tag("long")
  void repeatsAfterAGapAreNotShownTwice() throws Exception {
    Node node = join("streams");
    publish(numbers(1, 3));
    eventually(page::rows, numbers(1, 3));

    node.kill();
    loseTheNewestEntry();
    node.start();
    eventually(page::status, liveWithGap(node));
    eventually(page::rows, List.of("1", "2", "3", gap("reset")));
    publish(List.of("3", "4"));

    // The second "3" is another message with the same text.
    eventually(page::rows, List.of("1", "2", "3", gap("reset"), "3", "4"));
  }

  @Test
  @Tag("long")
  void onlyTheNewestIdsAreRemembered() throws Exception {
    Node node = new Node("streams").start();
    page.open();
    page.run(
        """
        window.shown = [];
        new FanoutClient({
          nodes: arguments[0], room: arguments[1], rememberedIds: 2, maxDelayMs: 250,
          onMessage: (data) => shown.push(data),
          onStatus: ({ state }) => window.state = state,
        });
        """,
        node.url(),
        room);
    eventually(() -> page.run("return window.state"), "live");
    publish(numbers(1, 3));
    eventually(() -> page.strings("return shown"), numbers(1, 3));

    node.kill();
    loseTheNewestEntry();
    node.start();

    // "1" was forgotten, and remembering it again pushes out "2".
    eventually(() -> page.strings("return shown"), List.of("1", "2", "3", "1", "2"));
  }

  @Test
  void eachRoomOfOneSocketResumesAndALeftOneStaysSilent() throws Exception {
    Node node = new Node("streams").start();
    page.open();
    page.run(
        """
        window.shown = [];
        window.many = new FanoutClient({
          nodes: arguments[0], maxDelayMs: 250,
          onMessage: (data, id, room) => shown.push(room.slice(-1) + data),
          onRefused: (reason, room) => shown.push(room),
          onStatus: ({ state }) => window.state = state,
        });
        ["a", "b", "c"].forEach((letter) => many.join(arguments[1] + letter));
        many.join("no spaces");
        """,
        node.url(),
        room);
    eventually(() -> page.run("return window.state"), "live");
    page.run("many.leave(arguments[0])", room + "c");
    node.kill();
    for (String letter : List.of("c", "b", "a")) {
      publisher.publish(room + letter, "1").get(TIMEOUT.toSeconds(), SECONDS);
    }
    node.start();
    eventually(() -> page.strings("return shown.toSorted()"), List.of("a1", "b1", "no spaces"));
  }

  @Test
  void markupInAMessageStaysText() throws Exception {
    String markup = "<img src=x onerror=\"document.title='run'\"><b>bold</b> &amp; é";
    join("streams");

    page.publish(markup);

    eventually(page::outcome, "Published");
    eventually(page::rows, List.of(markup));
    assertThat(browser.findElements(By.cssSelector("#log .text *"))).isEmpty();
  }

  @Test
  void aPublishIsUnknownIfTheConnectionDropsBeforeItsAckAndFailsAfterThat() throws Exception {
    Node node = join("streams");
    assertThat(node.process.signal("STOP")).isTrue();
    page.publish("in flight");
    assertThat(page.outcome()).isEqualTo("Publishing…");

    node.kill();
    eventually(page::outcome, "May or may not be published: no connection (code 1006)");

    page.publish("too late");
    eventually(page::outcome, "Not published: not connected");
  }

  @Test
  void aPublishThatRedisRejectsFailsAndTheNextGetsItsOwnAck() throws Exception {
    join("streams");
    redis.server().call("CONFIG", "SET", "maxmemory", "1");
    try {
      page.publish("rejected");
      eventually(() -> page.outcome().split(":", 2)[0], "Not published");
    } finally {
      redis.server().call("CONFIG", "SET", "maxmemory", "64mb");
    }

    page.publish("accepted");

    eventually(page::outcome, "Published");
    eventually(page::rows, List.of("accepted"));
  }

  @Test
  @Tag("long")
  void pubSubMessagesShowWithoutIdsAndAReconnectIsAGap() throws Exception {
    Node node = join("pubsub");
    page.publish("same");
    page.publish("same");
    eventually(page::rows, List.of("same", "same"));

    node.kill();
    node.start();
    eventually(page::status, liveWithGap(node));
    page.publish("after");

    eventually(page::rows, List.of("same", "same", gap("not-resumable"), "after"));
  }

  @Test
  @Tag("long")
  void aRefusedRoomIsNotTriedAgain() throws Exception {
    Node node = new Node("streams").start();
    page.open();

    page.run(
        """
        window.states = [];
        new FanoutClient({
          nodes: arguments[0], room: "no spaces", onMessage() {},
          onStatus: ({ state }) => states.push(state),
        });
        """,
        node.url());

    eventually(() -> page.strings("return states"), List.of("connecting", "closed"));
  }

  @Test
  void retriesRotateThroughTheNodesWithCappedExponentialBackoffAndJitter() throws Exception {
    Node frozen = new Node("streams").start();
    assertThat(frozen.process.signal("STOP")).isTrue();
    String a = frozen.url() + "/a";
    String b = frozen.url() + "/b";
    page.open();

    page.run(
        """
        Math.random = () => 0.25;
        window.steps = [];
        const retrying = new FanoutClient({
          nodes: arguments[0], room: "lobby", onMessage() {},
          firstDelayMs: 8, maxDelayMs: 40, connectTimeoutMs: 20,
          onStatus: ({ state, node, delayMs }) => {
            if (steps.push(node ?? delayMs ?? state) === 10) retrying.close();
          },
        });
        """,
        List.of(a, b));

    eventually(
        () -> page.strings("return steps"),
        List.of(a, "2", b, "4", a, "8", b, "10", a, "10", "closed"));
  }

  private Node join(String strategy) throws Exception {
    Node node = new Node(strategy).start();
    page.open(room, node.url());
    awaitLiveOn(node);
    return node;
  }

  private void awaitLiveOn(Node node) {
    eventually(page::status, "Live on " + node.url());
  }

  private static String liveWithGap(Node node) {
    return "Connected to " + node.url() + ", but messages may be missing";
  }

  private void publish(List<String> texts) throws Exception {
    for (String text : texts) {
      publisher.publish(room, text).get(TIMEOUT.toSeconds(), SECONDS);
    }
  }

  /** Removes the newest entry, as a failover to a replica that lags by one entry does. */
  private void loseTheNewestEntry() {
    String script =
        """
        local entries = redis.call('XRANGE', KEYS[1], '-', '+')
        redis.call('DEL', KEYS[1])
        for i = 1, #entries - 1 do
          redis.call('XADD', KEYS[1], entries[i][1], unpack(entries[i][2]))
        end
        return 'OK'
        """;
    assertThat(redis.server().call("EVAL", script, 1, stream).text()).isEqualTo("OK");
  }

  private static <T> void eventually(Supplier<T> actual, T expected) {
    await()
        .atMost(TIMEOUT)
        .pollInSameThread()
        .untilAsserted(() -> assertThat(actual.get()).isEqualTo(expected));
  }

  private static List<String> numbers(int first, int last) {
    return IntStream.rangeClosed(first, last).mapToObj(Integer::toString).toList();
  }

  private static String gap(String reason) {
    return "Messages may be missing here (" + reason + ")";
  }

  /** A node process that keeps its port across restarts. */
  private final class Node {
    private final String strategy;
    private final int port;
    private ChildProcess process;

    Node(String strategy) throws Exception {
      this.strategy = strategy;
      this.port = FreePorts.next();
      nodes.add(this);
    }

    String url() {
      return "ws://127.0.0.1:" + port;
    }

    Node start() throws Exception {
      List<String> command =
          new ArrayList<>(
              JvmCommand.of(NodeCommand.class, NODE_HEAP_MEGABYTES, workspace.folder()));
      command.addAll(List.of("--strategy", strategy, "--port", Integer.toString(port)));
      Path log = workspace.folder().resolve("node-" + port + ".log");
      process = workspace.start("node", command, Map.of("REDIS_URL", redis.url()), log);
      process.awaitReady(() -> FreePorts.accepts(port));
      return this;
    }

    void kill() {
      if (process != null) {
        process.kill();
      }
    }
  }
}
