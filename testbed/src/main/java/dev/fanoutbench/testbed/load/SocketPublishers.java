package dev.fanoutbench.testbed.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.CloseReason;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.FailureLog;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.protocol.Literal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishers that send through the nodes, each with a socket in every room. A message that falls
 * due while its socket is down fails; one that was sent and not answered is unknown.
 */
public final class SocketPublishers implements Publishers {
  private static final int MAX_UNANSWERED = 100_000;

  private final Schedule schedule;
  private final Publishing publishing;
  private final ClientLoop loop;
  private final Map<Integer, Sender> byTrack = new HashMap<>();

  public SocketPublishers(Venue venue, Publishing publishing, long seed)
      throws SetupException, InterruptedException {
    this.publishing = publishing;
    schedule = venue.schedule();
    loop = new ClientLoop("fanout-publishers", venue.remarks());
    SplittableRandom random = new SplittableRandom(seed);
    for (int track = 0; track < schedule.tracks(); track++) {
      SplittableRandom jitter = random.split();
      if (!venue.hand().publishes(track)) {
        continue;
      }
      Sender sender = new Sender(loop, venue, schedule.roomOf(track), jitter);
      int turn = sender.room + schedule.publisherOf(track);
      byTrack.put(track, sender);
      loop.post(() -> sender.join(turn, 0));
    }
    try {
      Joining.await(byTrack.size(), "publishers", () -> loop.ask(this::troubles));
    } catch (SetupException | InterruptedException e) {
      close();
      throw e;
    }
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<Outcome> onOutcome) {
    Sender sender = requireNonNull(byTrack.get(schedule.track(room, publisher)));
    loop.post(() -> sender.publish(publishing.bodyOf(sender.roomName(), text), onOutcome));
  }

  @Override
  public List<List<ConnectionFailure>> connectionFailures() {
    return loop.ask(
        () ->
            byTrack.values().stream()
                .map(sender -> sender.failed.entries())
                .filter(entries -> !entries.isEmpty())
                .toList());
  }

  @Override
  public boolean guessesWhichIsAnswered() {
    return publishing.ack().isPresent();
  }

  @Override
  public void close() {
    loop.post(() -> byTrack.values().forEach(Caller::leave));
    loop.close();
  }

  private List<Joining.Trouble> troubles() {
    return byTrack.values().stream()
        .filter(each -> !each.isSubscribed())
        .map(Caller::trouble)
        .toList();
  }

  private final class Sender extends Caller {
    private final Deque<Consumer<Outcome>> unanswered = new ArrayDeque<>();
    private final FailureLog failed = new FailureLog();

    Sender(ClientLoop loop, Venue venue, int room, SplittableRandom random) {
      super(loop, venue, room, random, 0);
    }

    void publish(String frame, Consumer<Outcome> onOutcome) {
      WebSocket socket = socket();
      if (socket == null
          || unanswered.size() >= MAX_UNANSWERED
          || !socket.sendText(frame.getBytes(UTF_8))) {
        onOutcome.accept(Outcome.FAILED);
      } else if (publishing.ack().isPresent() || venue.wire().protocol().answersPublishes()) {
        unanswered.add(onOutcome);
      } else {
        onOutcome.accept(Outcome.UNKNOWN);
      }
    }

    @Override
    Call callTo(Endpoint node, Map<String, String> query) {
      Map<String, String> all = new HashMap<>(query);
      all.putAll(venue.wire().protocol().publisherQuery());
      return Call.to(node, publishing.to().orElse(node.url()), roomName(), all, venue.wire());
    }

    @Override
    void onJoined(Endpoint node, @Nullable String cursor) {
      transcript.endSetUp();
    }

    @Override
    void onRefused(Endpoint node, CloseReason reason, long ageNanos) {
      failed.add(node.name(), reason, venue.clock().nowNanos(), ageNanos);
    }

    @Override
    void onLeft(Endpoint node, CloseReason reason, long ageNanos) {
      failed.add(node.name(), reason, venue.clock().nowNanos(), ageNanos);
      while (!unanswered.isEmpty()) {
        onAnswer(Outcome.UNKNOWN);
      }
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
    public void onRead(int bytes) {}

    @Override
    public void onData(byte[] bytes, int from, int to) {
      super.onData(bytes, from, to);
      Literal ack = publishing.ack().orElse(null);
      if (ack == null) {
        return;
      }
      Literal error = publishing.error().orElse(null);
      int at = from;
      while (at < to) {
        if (error != null && error.isAt(bytes, at, to)) {
          onAnswer(Outcome.FAILED);
          at += error.length();
        } else if (ack.isAt(bytes, at, to)) {
          onAnswer(Outcome.ACKNOWLEDGED);
          at += ack.length();
        } else {
          at++;
        }
      }
    }

    @Override
    public void onAnswer(Outcome outcome) {
      if (!unanswered.isEmpty()) {
        unanswered.remove().accept(outcome);
      }
    }
  }
}
