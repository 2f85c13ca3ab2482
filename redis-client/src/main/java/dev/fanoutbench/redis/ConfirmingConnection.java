package dev.fanoutbench.redis;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A connection that carries out each command's {@link Confirmation}. One WAIT, in the same round
 * trip, confirms all the commands of an exchange, which must all ask for the same or for none.
 */
final class ConfirmingConnection implements Connection {
  /** How long replicas have to confirm. It is waited in two halves. */
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private static final Duration HALF_TIMEOUT = TIMEOUT.dividedBy(2);
  private static final Duration PROBE_TIMEOUT = Duration.ofMillis(100);

  private final Connection connection;
  private final Consumer<String> onShortage;

  /** Whether the last WAIT succeeded. Until one has, writes are refused and not left in doubt. */
  private boolean replicasAnswer;

  /** {@code onShortage} gets the reason for each confirmation that Redis has not given. */
  ConfirmingConnection(Connection connection, Consumer<String> onShortage) {
    this.connection = connection;
    this.onShortage = onShortage;
  }

  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    int last = commands.size() - 1;
    while (last >= 0 && !commands.get(last).confirmation().isWanted()) {
      last--;
    }
    if (last < 0) {
      return connection.exchange(commands, timeout);
    }
    Confirmation confirmation = commands.get(last).confirmation();
    if (!confirmation.isOfReads() && !replicasAnswer) {
      RedisFailure failure = evaluate(confirmation, call(confirmation, PROBE_TIMEOUT));
      if (failure != null) {
        Reply refused = Reply.failed(RedisFailure.Kind.NOT_SENT, failure.reason());
        return Collections.nCopies(commands.size(), refused);
      }
    }
    List<Command> extended = new ArrayList<>(commands);
    if (confirmation.isOfReads()) {
      if (last > 0 && commands.get(last - 1).equals(RoutedBatch.ASKING)) {
        extended.add(RoutedBatch.ASKING);
      }
      extended.add(confirmation.marker(commands.get(last).key()));
    }
    extended.add(confirmation.waitCommand(HALF_TIMEOUT));
    List<Reply> all = connection.exchange(extended, timeout.plus(HALF_TIMEOUT));
    List<Reply> replies = new ArrayList<>(all.subList(0, commands.size()));
    List<Integer> toConfirm =
        IntStream.rangeClosed(0, last)
            .filter(i -> commands.get(i).confirmation().isWanted() && replies.get(i).succeeded())
            .boxed()
            .toList();
    if (!toConfirm.isEmpty()) {
      RedisFailure failure = finish(confirmation, all.subList(commands.size(), all.size()));
      if (failure != null) {
        toConfirm.forEach(i -> replies.set(i, new Reply(failure)));
      }
    }
    return replies;
  }

  @Override
  public boolean isOpen() {
    return connection.isOpen();
  }

  @Override
  public void close() {
    connection.close();
  }

  /** Takes the replies to the added commands. Returns null if the replicas have confirmed. */
  private @Nullable RedisFailure finish(Confirmation confirmation, List<Reply> added) {
    Reply outcome =
        added.stream()
            .filter(reply -> !reply.succeeded())
            .findFirst()
            .orElse(added.get(added.size() - 1));
    // A CLIENT UNBLOCK that was meant for the read can end the first WAIT early.
    if (outcome.succeeded() && outcome.number() < confirmation.replicas()) {
      outcome = call(confirmation, HALF_TIMEOUT);
    }
    return evaluate(confirmation, outcome);
  }

  private Reply call(Confirmation confirmation, Duration wait) {
    return connection
        .exchange(List.of(confirmation.waitCommand(wait)), RedisClient.REPLY_TIMEOUT.plus(wait))
        .get(0);
  }

  private @Nullable RedisFailure evaluate(Confirmation confirmation, Reply waited) {
    replicasAnswer = waited.succeeded() && waited.number() >= confirmation.replicas();
    RedisFailure failure = waited.failure();
    if (replicasAnswer || (failure != null && failure.kind() != RedisFailure.Kind.REJECTED)) {
      return failure;
    }
    RedisFailure unconfirmed =
        RedisFailure.unconfirmed(
            failure != null
                ? failure.reason()
                : waited.number() + " of " + confirmation.replicas() + " answered");
    onShortage.accept(unconfirmed.reason());
    return unconfirmed;
  }
}
