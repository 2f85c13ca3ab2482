package dev.fanoutbench.testbed.shard;

import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Waiting;
import dev.fanoutbench.testbed.load.ProbeRequest;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.shard.Standing.Stage;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The conductor's watch over the shards: where each stands, and whether it lives. Thread-safe. */
final class Roll implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A shard that is silent for this long may be why another fails, and is waited for. */
  private static final Duration SUSPECT = Duration.ofSeconds(1);

  private record Heard(Standing standing, long atNanos) {
    boolean isSilentFor(Duration time) {
      return !standing.isFinal() && System.nanoTime() - atNanos > time.toNanos();
    }
  }

  private final Troupe troupe;
  private final Meeting meeting;
  private final List<Child> processes;
  private final Consumer<ProbeRequest> onWanted;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-roll");
  private final Map<Integer, Heard> heard = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable IOException> trouble = new AtomicReference<>();

  /** {@code processes} are the shards by index, if they run on this machine. */
  Roll(Troupe troupe, Meeting meeting, List<Child> processes, Consumer<ProbeRequest> onWanted) {
    this.troupe = troupe;
    this.meeting = meeting;
    this.processes = processes;
    this.onWanted = onWanted;
    var unused = Threads.repeat(thread, INTERVAL, this::call);
  }

  /** Returns when every shard has reached a stage, and throws as soon as one is in trouble. */
  void await(Stage stage, Duration timeout, String deed) throws IOException, InterruptedException {
    Waiting.until(timeout, () -> trouble.get() != null || behind(stage).isEmpty());
    IOException first = trouble.get();
    if (first != null) {
      throw first;
    }
    List<Integer> late = behind(stage);
    if (!late.isEmpty()) {
      throw new ShardLost(
          Troupe.named(late)
              + " did not "
              + deed
              + " within "
              + Units.format(Duration.ofSeconds(timeout.toSeconds())));
    }
  }

  /** Waits until no shard has more to say. */
  void awaitLeaving() throws InterruptedException {
    Waiting.until(
        Meeting.SILENCE,
        () ->
            heard.values().stream()
                .allMatch(each -> each.standing.isFinal() || each.isSilentFor(SUSPECT)));
  }

  boolean isEmpty() {
    return heard.isEmpty();
  }

  double cpuMs() {
    return heard.values().stream().mapToDouble(each -> each.standing.cpuMs()).sum();
  }

  /** Only the first trouble counts, since the rest follow from it. */
  void report(IOException cause) {
    trouble.compareAndSet(null, cause);
  }

  static ShardLost outOfTouch(Exception cause) {
    return new ShardLost("the Redis at which the shards meet failed: " + cause.getMessage());
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void call() {
    // Before the standings, in which a shard that has ended in good order says so.
    List<Integer> ended =
        IntStream.range(0, processes.size())
            .filter(shard -> !processes.get(shard).isAlive())
            .boxed()
            .toList();
    try {
      meeting
          .standings()
          .forEach(
              (shard, standing) ->
                  heard.merge(
                      shard,
                      new Heard(standing, System.nanoTime()),
                      (old, fresh) -> old.standing.beat() == standing.beat() ? old : fresh));
    } catch (IOException | RedisFailure e) {
      report(outOfTouch(e));
      return;
    }
    findStrangers();
    ended.forEach(this::explainEnd);
    findSilent();
    findFailed();
    passWantsOn();
  }

  private void findStrangers() {
    List<Integer> strangers = those(each -> !each.standing.plan().equals(troupe.identity()));
    if (!strangers.isEmpty()) {
      report(
          new SetupException(
              "the shards of "
                  + troupe
                  + " were started for another scenario, target file, count, flags or version of the program"));
    }
  }

  private void explainEnd(int shard) {
    Heard last = heard.get(shard);
    if (last == null || !last.standing.isFinal()) {
      processes.get(shard).unaskedEnd().map(ShardLost::new).ifPresent(this::report);
    }
  }

  private void findSilent() {
    List<Integer> silent = those(each -> each.isSilentFor(Meeting.SILENCE));
    if (!silent.isEmpty()) {
      report(
          new ShardLost(
              Troupe.named(silent) + " gave no sign of life for " + Units.format(Meeting.SILENCE)));
    }
  }

  private void findFailed() {
    boolean inDoubt = !those(each -> each.isSilentFor(SUSPECT)).isEmpty();
    heard.forEach(
        (shard, each) -> {
          Shard.Failure failure = each.standing.failure();
          if (failure != null && !(failure.ofSetUp() && inDoubt)) {
            String cause = "shard " + shard + ": " + failure.cause();
            report(failure.ofSetUp() ? new SetupException(cause) : new ShardLost(cause));
          }
        });
  }

  /** A room is probed once, however many shards ask. All ask for the same kind at a time. */
  private void passWantsOn() {
    List<ProbeRequest> wants =
        heard.values().stream()
            .map(each -> each.standing.wanted())
            .filter(Objects::nonNull)
            .toList();
    List<Integer> rooms = wants.stream().flatMap(each -> each.rooms().stream()).distinct().toList();
    if (!rooms.isEmpty()) {
      onWanted.accept(new ProbeRequest(wants.get(0).kind(), rooms));
    }
  }

  private List<Integer> behind(Stage stage) {
    List<Integer> there =
        those(
            each ->
                each.standing.stage().compareTo(stage) >= 0
                    && each.standing.plan().equals(troupe.identity()));
    return IntStream.range(0, troupe.count())
        .boxed()
        .filter(shard -> !there.contains(shard))
        .toList();
  }

  private List<Integer> those(Predicate<Heard> test) {
    return heard.entrySet().stream()
        .filter(each -> test.test(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
