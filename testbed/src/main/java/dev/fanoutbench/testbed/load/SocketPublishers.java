package dev.fanoutbench.testbed.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.ledger.Schedule;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishers that send through the nodes, each with a socket in every room. A message that falls
 * due while its socket is down fails; one that was sent and not answered is unknown.
 */
public final class SocketPublishers implements Publishers {
  private static final Duration JOIN_TIMEOUT = Duration.ofSeconds(30);
  private static final int MAX_UNANSWERED = 100_000;

  private final Schedule schedule;
  private final ClientLoop loop;
  private final List<Sender> senders = new ArrayList<>();

  public SocketPublishers(Venue venue, long seed) throws SetupException, InterruptedException {
    schedule = venue.schedule();
    loop = new ClientLoop("fanout-publishers", venue.remarks());
    SplittableRandom random = new SplittableRandom(seed);
    for (int track = 0; track < schedule.tracks(); track++) {
      Sender sender = new Sender(loop, venue, schedule.roomOf(track), random.split());
      int turn = sender.room + schedule.publisherOf(track);
      senders.add(sender);
      loop.post(() -> sender.join(turn, 0));
    }
    try {
      Waiting.require(
          JOIN_TIMEOUT,
          "the publishers to join their rooms",
          () -> loop.ask(() -> senders.stream().allMatch(Caller::isSubscribed)));
    } catch (SetupException | InterruptedException e) {
      close();
      throw e;
    }
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<Outcome> onOutcome) {
    Sender sender = senders.get(schedule.track(room, publisher));
    loop.post(() -> sender.send(text, onOutcome));
  }

  @Override
  public void close() {
    loop.post(() -> senders.forEach(Caller::leave));
    loop.close();
  }

  private static final class Sender extends Caller {
    private final Deque<Consumer<Outcome>> unanswered = new ArrayDeque<>();

    Sender(ClientLoop loop, Venue venue, int room, SplittableRandom random) {
      super(loop, venue, room, random);
    }

    void send(String text, Consumer<Outcome> onOutcome) {
      WebSocket socket = socket();
      if (socket != null
          && unanswered.size() < MAX_UNANSWERED
          && socket.sendText(text.getBytes(UTF_8))) {
        unanswered.add(onOutcome);
      } else {
        onOutcome.accept(Outcome.FAILED);
      }
    }

    @Override
    String query() {
      return "?acks=1";
    }

    @Override
    void onJoined(Endpoint node, @Nullable String cursor) {}

    @Override
    void onLeft() {
      while (!unanswered.isEmpty()) {
        onAnswer(Outcome.UNKNOWN);
      }
    }

    @Override
    public void onRead(int bytes) {}

    @Override
    public void onAnswer(Outcome outcome) {
      unanswered.remove().accept(outcome);
    }
  }
}
