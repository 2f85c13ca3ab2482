package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.loadgen.client.ProbeRequest;
import dev.fanoutbench.loadgen.shard.ShardStatus.Phase;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.support.Threads;
import dev.fanoutbench.support.Units;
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

/**
 * The coordinator's watch over the shards: where each stands, and whether it lives. Thread-safe.
 */
final class ShardMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A shard that is silent for this long may be why another fails, and is waited for. */
  private static final Duration SUSPECT = Duration.ofSeconds(1);

  private record LastStatus(ShardStatus status, long atNanos) {
    boolean isSilentFor(Duration time) {
      return !status.isFinal() && System.nanoTime() - atNanos > time.toNanos();
    }
  }

  private final ShardGroup group;
  private final ControlChannel channel;
  private final List<ChildProcess> processes;
  private final Consumer<ProbeRequest> onWanted;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-shard-monitor");
  private final Map<Integer, LastStatus> heard = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable IOException> trouble = new AtomicReference<>();

  /** {@code processes} are the shards by index, if they run on this machine. */
  ShardMonitor(
      ShardGroup group,
      ControlChannel channel,
      List<ChildProcess> processes,
      Consumer<ProbeRequest> onWanted) {
    this.group = group;
    this.channel = channel;
    this.processes = processes;
    this.onWanted = onWanted;
    var unused = Threads.repeat(thread, INTERVAL, this::call);
  }

  /** Returns when every shard has reached a stage, and throws as soon as one is in trouble. */
  void await(Phase phase, Duration timeout, String deed) throws IOException, InterruptedException {
    Polling.until(timeout, () -> trouble.get() != null || behind(phase).isEmpty());
    IOException first = trouble.get();
    if (first != null) {
      throw first;
    }
    List<Integer> late = behind(phase);
    if (!late.isEmpty()) {
      throw new ShardLostException(
          ShardGroup.named(late)
              + " did not "
              + deed
              + " within "
              + Units.format(Duration.ofSeconds(timeout.toSeconds())));
    }
  }

  /** Waits until no shard has more to say. */
  void awaitLeaving() throws InterruptedException {
    Polling.until(
        ControlChannel.SILENCE,
        () ->
            heard.values().stream()
                .allMatch(each -> each.status.isFinal() || each.isSilentFor(SUSPECT)));
  }

  boolean isEmpty() {
    return heard.isEmpty();
  }

  double cpuMs() {
    return heard.values().stream().mapToDouble(each -> each.status.cpuMs()).sum();
  }

  /** Only the first trouble counts, since the rest follow from it. */
  void report(IOException cause) {
    trouble.compareAndSet(null, cause);
  }

  static ShardLostException outOfTouch(Exception cause) {
    return new ShardLostException(
        "the Redis that coordinates the shards failed: " + cause.getMessage());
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
      channel
          .status()
          .forEach(
              (shard, status) ->
                  heard.merge(
                      shard,
                      new LastStatus(status, System.nanoTime()),
                      (old, fresh) -> old.status.beat() == status.beat() ? old : fresh));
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
    List<Integer> strangers = those(each -> !each.status.plan().equals(group.identity()));
    if (!strangers.isEmpty()) {
      report(
          new SetupException(
              "the shards of "
                  + group
                  + " were started for another scenario, target file, count, flags or version of the program"));
    }
  }

  private void explainEnd(int shard) {
    LastStatus last = heard.get(shard);
    if (last == null || !last.status.isFinal()) {
      processes.get(shard).unaskedEnd().map(ShardLostException::new).ifPresent(this::report);
    }
  }

  private void findSilent() {
    List<Integer> silent = those(each -> each.isSilentFor(ControlChannel.SILENCE));
    if (!silent.isEmpty()) {
      report(
          new ShardLostException(
              ShardGroup.named(silent)
                  + " gave no sign of life for "
                  + Units.format(ControlChannel.SILENCE)));
    }
  }

  private void findFailed() {
    boolean inDoubt = !those(each -> each.isSilentFor(SUSPECT)).isEmpty();
    heard.forEach(
        (shard, each) -> {
          Shard.Failure failure = each.status.failure();
          if (failure != null && !(failure.ofSetUp() && inDoubt)) {
            String cause = "shard " + shard + ": " + failure.cause();
            report(failure.ofSetUp() ? new SetupException(cause) : new ShardLostException(cause));
          }
        });
  }

  /** A room is probed once, however many shards ask. All ask for the same kind at a time. */
  private void passWantsOn() {
    List<ProbeRequest> wants =
        heard.values().stream().map(each -> each.status.wanted()).filter(Objects::nonNull).toList();
    List<Integer> rooms = wants.stream().flatMap(each -> each.rooms().stream()).distinct().toList();
    if (!rooms.isEmpty()) {
      onWanted.accept(new ProbeRequest(wants.get(0).kind(), rooms));
    }
  }

  private List<Integer> behind(Phase phase) {
    List<Integer> there =
        those(
            each ->
                each.status.phase().compareTo(phase) >= 0
                    && each.status.plan().equals(group.identity()));
    return IntStream.range(0, group.count())
        .boxed()
        .filter(shard -> !there.contains(shard))
        .toList();
  }

  private List<Integer> those(Predicate<LastStatus> test) {
    return heard.entrySet().stream()
        .filter(each -> test.test(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
