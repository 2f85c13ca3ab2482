package dev.fanoutbench.loadgen.publish;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FailureLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.support.Failures;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Publishers that POST each message. Concurrent requests could overtake each other, and the
 * reordering would be charged to the server, so a publisher has one request in flight per room and
 * queues the rest.
 */
public final class HttpPublishers implements Publishers {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final long MAX_WAITING_BYTES = 32 << 20;
  private static final int OVERHEAD_BYTES = 200;

  private record Post(String body, Consumer<PublishOutcome> onOutcome) {
    long weight() {
      return (long) body.length() + OVERHEAD_BYTES;
    }
  }

  /** The outcome of a request. The failure is null if the request was acknowledged. */
  private record PostResult(PublishOutcome outcome, @Nullable CloseReason failure) {}

  private final LoadContext context;
  private final PublishConfig config;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-publishers");
  private final HttpClient client;
  private final List<PostQueue> queues;
  private final AtomicLong waitingBytes = new AtomicLong();
  private volatile @Nullable String lastFailure;

  public HttpPublishers(LoadContext context, PublishConfig config) {
    this.context = context;
    this.config = config;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .executor(thread);
    this.client = context.config().tls().map(builder::sslContext).orElse(builder).build();
    this.queues = IntStream.range(0, context.schedule().tracks()).mapToObj(PostQueue::new).toList();
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome) {
    PostQueue queue = queues.get(context.schedule().track(room, publisher));
    Post post = new Post(config.bodyOf(queue.placeholders, text), onOutcome);
    if (waitingBytes.addAndGet(post.weight()) > MAX_WAITING_BYTES) {
      settle(post, failure(PublishOutcome.FAILED, "too many requests are queued for the server"));
    } else {
      thread.execute(Threads.reportingFailures(() -> queue.add(post)));
    }
  }

  @Override
  public Optional<String> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  @Override
  public List<List<ConnectionFailure>> connectionFailures() {
    return CompletableFuture.supplyAsync(
            () ->
                queues.stream()
                    .map(queue -> queue.failed.entries())
                    .filter(entries -> !entries.isEmpty())
                    .toList(),
            thread)
        .orTimeout(2 * TIMEOUT.toSeconds(), SECONDS)
        .join();
  }

  @Override
  public double busyShare() {
    return queues.stream().mapToDouble(queue -> queue.busyShare).max().orElse(0);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void settle(Post post, PublishOutcome outcome) {
    waitingBytes.addAndGet(-post.weight());
    post.onOutcome.accept(outcome);
  }

  private PostResult resultOf(@Nullable HttpResponse<Void> response, @Nullable Throwable failure) {
    if (response == null) {
      Throwable cause = requireNonNullElse(requireNonNull(failure).getCause(), failure);
      if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
        return new PostResult(
            PublishOutcome.FAILED, CloseReason.refused(null, "no connection to the server"));
      }
      boolean timedOut = cause instanceof HttpTimeoutException || cause instanceof TimeoutException;
      String text =
          timedOut
              ? "no answer within " + Units.format(TIMEOUT)
              : context.sanitize(Failures.rootMessage(cause));
      return new PostResult(
          PublishOutcome.UNKNOWN,
          timedOut ? CloseReason.refused(null, text) : CloseReason.byNobody(text));
    }
    int status = response.statusCode();
    boolean refused = status < 500 || status == HttpURLConnection.HTTP_UNAVAILABLE;
    return status / 100 == 2
        ? new PostResult(PublishOutcome.ACKNOWLEDGED, null)
        : new PostResult(
            refused ? PublishOutcome.FAILED : PublishOutcome.UNKNOWN,
            CloseReason.refused(status, ""));
  }

  private PublishOutcome failure(PublishOutcome outcome, String cause) {
    lastFailure = cause;
    return outcome;
  }

  /** One publisher's requests for one room. Belongs to the publishers' thread. */
  private final class PostQueue {
    private final int track;
    private final Map<String, String> placeholders;
    private final Deque<Post> posts = new ArrayDeque<>();
    private final LongSummaryStatistics faultFreeRequestNanos = new LongSummaryStatistics();
    private final FailureLog failed = new FailureLog();
    private long sentNanos;
    private volatile double busyShare;

    PostQueue(int track) {
      this.track = track;
      this.placeholders =
          context
              .config()
              .placeholdersOf(
                  context.numberOfPublisher(track),
                  context.rooms().get(context.schedule().roomOf(track)));
    }

    void add(Post post) {
      posts.add(post);
      if (posts.size() == 1) {
        sendFirst();
      }
    }

    private void sendFirst() {
      sentNanos = context.clock().nowNanos();
      List<NodeEndpoint> live = context.liveNodes().get();
      if (live.isEmpty()) {
        thread.execute(
            Threads.reportingFailures(
                () -> onSettled(failure(PublishOutcome.FAILED, "no node is up"))));
        return;
      }
      NodeEndpoint node = live.get(track % live.size());
      Threads.then(
          client
              .sendAsync(request(node), HttpResponse.BodyHandlers.discarding())
              .orTimeout(2 * TIMEOUT.toSeconds(), SECONDS)
              .handle(HttpPublishers.this::resultOf),
          result -> thread.execute(Threads.reportingFailures(() -> onResult(node, result))));
    }

    private void onResult(NodeEndpoint node, PostResult result) {
      CloseReason reason = result.failure;
      if (reason != null) {
        long nowNanos = context.clock().nowNanos();
        lastFailure = reason.describe();
        // The JDK's client does not tell how old a connection was.
        failed.add(node.name(), reason, nowNanos, reason.isRefusal() ? nowNanos - sentNanos : 0);
      }
      onSettled(result.outcome);
    }

    private void onSettled(PublishOutcome outcome) {
      if (sentNanos > 0 && context.clock().isCalmSince(sentNanos)) {
        faultFreeRequestNanos.accept(context.clock().nowNanos() - sentNanos);
        busyShare =
            Math.min(
                1,
                faultFreeRequestNanos.getAverage()
                    * context.schedule().messagesIn(track)
                    / context.schedule().lengthNanos());
      }
      settle(posts.remove(), outcome);
      if (!posts.isEmpty()) {
        sendFirst();
      }
    }

    private HttpRequest request(NodeEndpoint node) {

      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(node.fill(config.to().orElseThrow(), placeholders)))
              .timeout(TIMEOUT)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(posts.element().body));
      config
          .headers()
          .forEach((name, value) -> request.setHeader(name, node.fill(value, placeholders)));
      return request.build();
    }
  }
}
