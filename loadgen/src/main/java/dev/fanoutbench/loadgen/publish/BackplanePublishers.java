package dev.fanoutbench.loadgen.publish;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.PublishException;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Publishers that write straight to Redis, as a backend does. */
public final class BackplanePublishers implements Publishers {
  private final List<String> rooms;
  private final List<List<FanoutPublisher>> connections = new ArrayList<>();

  /** Connects the publishers. Each message is written to all the backplanes. */
  public BackplanePublishers(LoadContext context, List<Backplane> backplanes) throws IOException {
    this.rooms = context.rooms();
    try {
      for (int i = 0; i < context.schedule().publishers(); i++) {
        connections.add(new ArrayList<>());
        for (Backplane backplane : backplanes) {
          connections.get(i).add(FanoutPublisher.connect(backplane));
        }
      }
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  @Override
  public void publish(int publisher, int room, String text, Consumer<PublishOutcome> onOutcome) {
    Threads.then(
        connections.get(publisher).stream()
            .map(
                each ->
                    each.publish(rooms.get(room), text)
                        .handle((done, failure) -> outcomeOf(failure)))
            .reduce(
                (first, second) ->
                    first.thenCombine(second, (a, b) -> a == b ? a : PublishOutcome.UNKNOWN))
            .orElseThrow(),
        onOutcome);
  }

  @Override
  public void close() {
    connections.forEach(each -> each.forEach(FanoutPublisher::close));
  }

  private static PublishOutcome outcomeOf(@Nullable Throwable failure) {
    if (failure instanceof CompletionException && failure.getCause() != null) {
      return outcomeOf(failure.getCause());
    }
    if (failure instanceof PublishException refusal
        && refusal.outcome() == PublishException.Outcome.FAILED) {
      return PublishOutcome.FAILED;
    }
    return failure == null ? PublishOutcome.ACKNOWLEDGED : PublishOutcome.UNKNOWN;
  }
}
