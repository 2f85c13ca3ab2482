package dev.fanoutbench.loadgen.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.FailureLog;
import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.loadgen.client.JoinProgress;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.client.ReconnectingClient;
import dev.fanoutbench.loadgen.protocol.BytePattern;
import dev.fanoutbench.loadgen.protocol.ConnectOptions;
import dev.fanoutbench.loadgen.transport.ClientConnection;
import dev.fanoutbench.loadgen.transport.ClientLoop;
import dev.fanoutbench.loadgen.transport.HandshakeRequest;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishers that send through the nodes, each with a WebSocket in every room. A message that is
 * due while its socket is down fails; one that was sent but not answered has an unknown outcome.
 */
public final class SocketPublishers implements Publishers {
  private static final int MAX_UNANSWERED = 100_000;

  private final Schedule schedule;
  private final PublishConfig config;
  private final ClientLoop loop;
  private final Map<Integer, Sender> byTrack = new HashMap<>();
  private volatile @Nullable String lastFailure;

  public SocketPublishers(LoadContext context, PublishConfig config, long seed)
      throws SetupException, InterruptedException {
    this.config = config;
    schedule = context.schedule();
    loop = new ClientLoop("fanout-publishers", context.diagnostics());
    SplittableRandom random = new SplittableRandom(seed);
    for (int track = 0; track < schedule.tracks(); track++) {
      SplittableRandom jitter = random.split();
      if (!context.slice().publishes(track)) {
        continue;
      }
      Sender sender = new Sender(loop, context, track, jitter);
      int nodeIndex = sender.room + schedule.publisherOf(track);
      byTrack.put(track, sender);
      loop.execute(() -> sender.join(nodeIndex, 0));
    }
    try {
      JoinProgress.await(byTrack.size(), "publishers", () -> loop.call(this::problems));
    } catch (SetupException | InterruptedException e) {
      close();
      throw e;
    }
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome) {
    Sender sender = requireNonNull(byTrack.get(schedule.track(room, publisher)));
    loop.execute(() -> sender.publish(config.bodyOf(sender.placeholders(), text), onOutcome));
  }

  @Override
  public List<List<ConnectionFailure>> connectionFailures() {
    return loop.call(
        () ->
            byTrack.values().stream()
                .map(sender -> sender.failed.entries())
                .filter(entries -> !entries.isEmpty())
                .toList());
  }

  @Override
  public Optional<String> lastFailure() {
    return Optional.ofNullable(lastFailure);
  }

  @Override
  public boolean matchesAcksByOrder() {
    return config.ack().isPresent();
  }

  @Override
  public void close() {
    loop.execute(() -> byTrack.values().forEach(ReconnectingClient::leave));
    loop.close();
  }

  private List<JoinProgress.Problem> problems() {
    return byTrack.values().stream()
        .filter(each -> !each.isSubscribed())
        .map(ReconnectingClient::problem)
        .toList();
  }

  private final class Sender extends ReconnectingClient {
    /** The publishes that await an answer, by ID, oldest first. */
    private final Map<String, Consumer<PublishOutcome>> unanswered = new LinkedHashMap<>();

    private final FailureLog failed = new FailureLog();

    private long published;

    Sender(ClientLoop loop, LoadContext context, int track, SplittableRandom random) {
      super(loop, context, context.numberOfPublisher(track), schedule.roomOf(track), random, 0);
    }

    void publish(String body, Consumer<PublishOutcome> onOutcome) {
      ClientConnection socket = socket();
      String id = String.valueOf(++published);
      if (socket == null
          || unanswered.size() >= MAX_UNANSWERED
          || !socket.sendText(publishFrame(body, id).getBytes(UTF_8))) {
        onOutcome.accept(PublishOutcome.FAILED);
      } else if (config.ack().isPresent() || context.config().protocol().acknowledgesPublishes()) {
        unanswered.put(id, onOutcome);
      } else {
        onOutcome.accept(PublishOutcome.UNKNOWN);
      }
    }

    @Override
    public HandshakeRequest requestTo(NodeEndpoint node, ConnectOptions options) {
      return HandshakeRequest.to(
          node,
          config.to().orElse(node.url()),
          placeholders(),
          options.withQuery(context.config().protocol().publisherQuery()),
          context.config());
    }

    @Override
    public void onEstablished(NodeEndpoint node) {
      trace.endSetUp();
    }

    @Override
    public void onRefused(NodeEndpoint node, CloseReason reason, long ageNanos) {
      failed.add(node.name(), reason, context.clock().nowNanos(), ageNanos);
    }

    @Override
    public void onDisconnected(NodeEndpoint node, CloseReason reason, long ageNanos) {
      failed.add(node.name(), reason, context.clock().nowNanos(), ageNanos);
      lastFailure = reason.describe();
      while (!unanswered.isEmpty()) {
        onPublishOutcome(PublishOutcome.UNKNOWN);
      }
    }

    @Override
    public void onServerError(String text) {
      super.onServerError(text);
      lastFailure = context.sanitize(text);
    }

    @Override
    public boolean resumes() {
      return false;
    }

    @Override
    public @Nullable String cursor() {
      return null;
    }

    @Override
    public void onData(byte[] bytes, int from, int to) {
      super.onData(bytes, from, to);
      BytePattern ack = config.ack().orElse(null);
      if (ack == null) {
        return;
      }
      BytePattern error = config.error().orElse(null);
      int at = from;
      while (at < to) {
        if (error != null && error.matchesAt(bytes, at, to)) {
          onPublishOutcome(PublishOutcome.FAILED);
          at += error.length();
        } else if (ack.matchesAt(bytes, at, to)) {
          onPublishOutcome(PublishOutcome.ACKNOWLEDGED);
          at += ack.length();
        } else {
          at++;
        }
      }
    }

    @Override
    public void onPublishOutcome(PublishOutcome outcome) {
      if (!unanswered.isEmpty()) {
        onPublishOutcome(unanswered.keySet().iterator().next(), outcome);
      }
    }

    @Override
    public void onPublishOutcome(String id, PublishOutcome outcome) {
      Consumer<PublishOutcome> onOutcome = unanswered.remove(id);
      if (onOutcome != null) {
        onOutcome.accept(outcome);
      }
    }
  }
}
