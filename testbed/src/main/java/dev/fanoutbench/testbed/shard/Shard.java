package dev.fanoutbench.testbed.shard;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.RunClock;
import dev.fanoutbench.testbed.load.StepwiseLoad;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.shard.Standing.Stage;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One shard's part in a run. It belongs to the thread that makes it, which is interrupted if the
 * shard has to give up.
 */
public final class Shard implements AutoCloseable {
  /** A start that is later would show in the latencies. */
  private static final Duration MAX_LATENESS = Duration.ofMillis(250);

  /** As for a message, which is late after this long. */
  private static final Duration NOTABLE_STEP = Duration.ofMillis(100);

  /** {@code ofSetUp} if a run in one process would have met it too. */
  public record Failure(String cause, boolean ofSetUp) {}

  private final int index;
  private final Consumer<String> progress;
  private final Meeting meeting;
  private final Heart heart;
  private final OrderReader orders;
  private final Thread owner = Thread.currentThread();
  private @Nullable String givenUp;
  private boolean over;

  /** Reports for duty. {@code progress} hears how far the shard has come. */
  public Shard(Troupe troupe, int index, Optional<Target> target, Consumer<String> progress)
      throws IOException {
    if (index < 0 || index >= troupe.count()) {
      throw new IllegalArgumentException("the index must be from 0 to " + (troupe.count() - 1));
    }
    this.index = index;
    this.progress = progress;
    meeting = new Meeting(troupe);
    if (!meeting.claim("shard " + index)) {
      meeting.close();
      throw new SetupException(Troupe.taken("shard " + index + " of " + troupe + " is running"));
    }
    heart = new Heart(meeting, troupe, index, this::giveUp);
    orders = new OrderReader(meeting, target, troupe.patience(), this::giveUp);
  }

  public Brief awaitBrief() throws InterruptedException {
    progress.accept("waits for the conductor");
    return orders.await(Order.Begin.class).brief();
  }

  /** What a load balancer would offer, as the conductor last said. */
  public List<Endpoint> liveNodes() {
    return orders.liveNodes();
  }

  /**
   * Returns once the load is dismissed. {@code clockOffset} sets this shard's clock wrong, for
   * tests.
   */
  public Load.Logs play(Venue venue, StepwiseLoad load, Duration clockOffset)
      throws IOException, InterruptedException {
    orders.serve(load.clients(), load::send, venue.clock());
    progress.accept("connects its clients");
    load.awaitJoining();
    meet(Stage.JOINED, Order.Proceed.class);
    load.awaitOpeningProbes(heart::want);
    long offsetNanos = meeting.clockOffsetNanos() - clockOffset.toNanos();
    startAt(meet(Stage.PROBED, Order.Start.class).redisNanos() - offsetNanos, venue.clock());
    load.drive();
    meet(Stage.DRIVEN, Order.Proceed.class);
    load.settle();
    load.awaitClosingProbes(
        Duration.ofNanos(meet(Stage.SETTLED, Order.Close.class).quietNanos()), heart::want);
    meet(Stage.DRAINED, Order.Proceed.class);
    heart.endWatch();
    if (orders.outOfStep().compareTo(NOTABLE_STEP) > 0) {
      venue
          .remarks()
          .warn(
              "was up to "
                  + orders.outOfStep().toMillis()
                  + " ms out of step with the conductor, which blurs recovery times and causes of loss, but no count or latency");
    }
    checkNotGivenUp();
    return load.dismiss();
  }

  public void handIn(Load.Logs logs, Venue venue) throws IOException, InterruptedException {
    meeting.put(index, Part.pack(logs, venue));
    checkNotGivenUp();
    var unused = end();
    heart.reach(Stage.HANDED_IN);
    progress.accept("has handed in its results");
  }

  /**
   * Tells the conductor why the run ends here. Whatever made the shard give up stands before the
   * exceptions that followed from it.
   */
  public Failure fail(Exception cause, UnaryOperator<String> censor) {
    String first = end();
    var failure =
        first != null
            ? new Failure(censor.apply(first), false)
            : new Failure(
                censor.apply(requireNonNullElse(cause.getMessage(), cause.toString())),
                cause instanceof IOException);
    heart.fail(failure);
    return failure;
  }

  @Override
  public void close() {
    var unused = end();
    orders.close();
    heart.close();
    meeting.close();
  }

  private <C extends Order.Cue> C meet(Stage stage, Class<C> cue) throws InterruptedException {
    heart.reach(stage);
    return orders.await(cue);
  }

  private void startAt(long systemNanos, RunClock clock) throws InterruptedException {
    clock.startAt(systemNanos);
    heart.startWatch();
    progress.accept("has started");
    if (clock.nowNanos() > MAX_LATENESS.toNanos()) {
      giveUp("started " + NANOSECONDS.toMillis(clock.nowNanos()) + " ms late");
    }
  }

  private synchronized void giveUp(String cause) {
    if (!over && givenUp == null) {
      givenUp = cause;
      owner.interrupt();
    }
  }

  private synchronized void checkNotGivenUp() throws InterruptedException {
    if (givenUp != null) {
      throw new InterruptedException();
    }
  }

  /** No interrupt comes or is left after this. Returns why the shard gave up, if it did. */
  private synchronized @Nullable String end() {
    over = true;
    var unused = Thread.interrupted();
    return givenUp;
  }
}
