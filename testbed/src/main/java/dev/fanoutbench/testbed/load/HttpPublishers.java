package dev.fanoutbench.testbed.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.ledger.CloseReason;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.FailureLog;
import dev.fanoutbench.testbed.ledger.Outcome;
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
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Publishers that POST each message. Requests side by side could overtake each other, and the
 * server would get the blame, so a publisher has one under way per room, and the rest wait.
 */
public final class HttpPublishers implements Publishers {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);
  private static final long MAX_WAITING_BYTES = 32 << 20;
  private static final int OVERHEAD_BYTES = 200;

  private record Post(String body, Consumer<Outcome> onOutcome) {
    long weight() {
      return (long) body.length() + OVERHEAD_BYTES;
    }
  }

  /** What became of a request, and why, unless it was acknowledged. */
  private record Answer(Outcome outcome, @Nullable CloseReason failure) {}

  private final Venue venue;
  private final Publishing publishing;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-publishers");
  private final HttpClient client;
  private final List<Line> lines;
  private final AtomicLong waitingBytes = new AtomicLong();
  private volatile @Nullable String lastFailure;

  public HttpPublishers(Venue venue, Publishing publishing) {
    this.venue = venue;
    this.publishing = publishing;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .executor(thread);
    this.client = venue.wire().tls().map(builder::sslContext).orElse(builder).build();
    this.lines = IntStream.range(0, venue.schedule().tracks()).mapToObj(Line::new).toList();
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<Outcome> onOutcome) {
    Post post = new Post(publishing.bodyOf(venue.rooms().get(room), text), onOutcome);
    if (waitingBytes.addAndGet(post.weight()) > MAX_WAITING_BYTES) {
      settle(post, failure(Outcome.FAILED, "too many requests wait for the server"));
    } else {
      thread.execute(
          Threads.loud(() -> lines.get(venue.schedule().track(room, publisher)).add(post)));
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
                lines.stream()
                    .map(line -> line.failed.entries())
                    .filter(entries -> !entries.isEmpty())
                    .toList(),
            thread)
        .orTimeout(2 * TIMEOUT.toSeconds(), SECONDS)
        .join();
  }

  @Override
  public double busyShare() {
    return lines.stream().mapToDouble(line -> line.busyShare).max().orElse(0);
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void settle(Post post, Outcome outcome) {
    waitingBytes.addAndGet(-post.weight());
    post.onOutcome.accept(outcome);
  }

  private Answer answerOf(@Nullable HttpResponse<Void> response, @Nullable Throwable failure) {
    if (response == null) {
      Throwable cause = requireNonNullElse(requireNonNull(failure).getCause(), failure);
      if (cause instanceof ConnectException || cause instanceof HttpConnectTimeoutException) {
        return new Answer(Outcome.FAILED, CloseReason.refused(null, "no connection to the server"));
      }
      boolean late = cause instanceof HttpTimeoutException || cause instanceof TimeoutException;
      String text =
          late
              ? "no answer within " + Units.format(TIMEOUT)
              : ServerText.clean(Failures.rootMessage(cause), venue.wire().secrets());
      return new Answer(
          Outcome.UNKNOWN, late ? CloseReason.refused(null, text) : CloseReason.byNobody(text));
    }
    int status = response.statusCode();
    boolean refused = status < 500 || status == HttpURLConnection.HTTP_UNAVAILABLE;
    return status / 100 == 2
        ? new Answer(Outcome.ACKNOWLEDGED, null)
        : new Answer(refused ? Outcome.FAILED : Outcome.UNKNOWN, CloseReason.refused(status, ""));
  }

  private Outcome failure(Outcome outcome, String cause) {
    lastFailure = cause;
    return outcome;
  }

  /** One publisher's requests for one room. Belongs to the publishers' thread. */
  private final class Line {
    private final int track;
    private final Deque<Post> posts = new ArrayDeque<>();
    private final LongSummaryStatistics calmRequestNanos = new LongSummaryStatistics();
    private final FailureLog failed = new FailureLog();
    private long sentNanos;
    private volatile double busyShare;

    Line(int track) {
      this.track = track;
    }

    void add(Post post) {
      posts.add(post);
      if (posts.size() == 1) {
        sendFirst();
      }
    }

    private void sendFirst() {
      sentNanos = venue.clock().nowNanos();
      List<Endpoint> live = venue.liveNodes().get();
      if (live.isEmpty()) {
        thread.execute(Threads.loud(() -> onSettled(failure(Outcome.FAILED, "no node is up"))));
        return;
      }
      Endpoint node = live.get(track % live.size());
      Threads.then(
          client
              .sendAsync(request(node), HttpResponse.BodyHandlers.discarding())
              .orTimeout(2 * TIMEOUT.toSeconds(), SECONDS)
              .handle(HttpPublishers.this::answerOf),
          answer -> thread.execute(Threads.loud(() -> onAnswer(node, answer))));
    }

    private void onAnswer(Endpoint node, Answer answer) {
      CloseReason reason = answer.failure;
      if (reason != null) {
        long nowNanos = venue.clock().nowNanos();
        lastFailure = reason.describe();
        // The JDK's client does not tell how old a connection was.
        failed.add(node.name(), reason, nowNanos, reason.isRefusal() ? nowNanos - sentNanos : 0);
      }
      onSettled(answer.outcome);
    }

    private void onSettled(Outcome outcome) {
      if (sentNanos > 0 && venue.clock().isCalmSince(sentNanos)) {
        calmRequestNanos.accept(venue.clock().nowNanos() - sentNanos);
        busyShare =
            Math.min(
                1,
                calmRequestNanos.getAverage()
                    * venue.schedule().messagesIn(track)
                    / venue.schedule().lengthNanos());
      }
      settle(posts.remove(), outcome);
      if (!posts.isEmpty()) {
        sendFirst();
      }
    }

    private HttpRequest request(Endpoint node) {
      String room = venue.rooms().get(venue.schedule().roomOf(track));
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(node.fill(publishing.to().orElseThrow(), room)))
              .timeout(TIMEOUT)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(posts.element().body));
      publishing
          .headers()
          .forEach((name, value) -> request.setHeader(name, node.fill(value, room)));
      return request.build();
    }
  }
}
