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

/** Tracks the phase and liveness of each shard, for the coordinator. Thread-safe. */
final class ShardMonitor implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(100);

  /** A shard silent for this long may have caused another's set-up error, which is held back. */
  private static final Duration SUSPECT_AFTER = Duration.ofSeconds(1);

  private record LastStatus(ShardStatus status, long atNanos) {
    boolean isSilentFor(Duration time) {
      return !status.isFinal() && System.nanoTime() - atNanos > time.toNanos();
    }
  }

  private final ShardGroup group;
  private final ControlChannel channel;
  private final List<ChildProcess> processes;
  private final Consumer<ProbeRequest> onProbeRequest;
  private final ScheduledExecutorService thread = Threads.scheduler("fanout-shard-monitor");
  private final Map<Integer, LastStatus> lastStatuses = new ConcurrentHashMap<>();
  private final AtomicReference<@Nullable IOException> firstFailure = new AtomicReference<>();

  /** {@code processes} are the shards by index, if they run on this machine. */
  ShardMonitor(
      ShardGroup group,
      ControlChannel channel,
      List<ChildProcess> processes,
      Consumer<ProbeRequest> onProbeRequest) {
    this.group = group;
    this.channel = channel;
    this.processes = processes;
    this.onProbeRequest = onProbeRequest;
    var unused = Threads.repeat(thread, INTERVAL, this::poll);
  }

  /** Waits until every shard has reached a phase. Throws on timeout, or as soon as one fails. */
  void await(Phase phase, Duration timeout, String action)
      throws IOException, InterruptedException {
    Polling.until(timeout, () -> firstFailure.get() != null || shardsBefore(phase).isEmpty());
    IOException first = firstFailure.get();
    if (first != null) {
      throw first;
    }
    List<Integer> late = shardsBefore(phase);
    if (!late.isEmpty()) {
      throw new ShardLostException(
          ShardGroup.formatShards(late)
              + " did not "
              + action
              + " within "
              + Units.format(Duration.ofSeconds(timeout.toSeconds())));
    }
  }

  /** Waits until every shard has finished, failed or gone silent. */
  void awaitFinalStatuses() throws InterruptedException {
    Polling.until(
        ControlChannel.PEER_TIMEOUT,
        () ->
            lastStatuses.values().stream()
                .allMatch(each -> each.status.isFinal() || each.isSilentFor(SUSPECT_AFTER)));
  }

  boolean isEmpty() {
    return lastStatuses.isEmpty();
  }

  double cpuMs() {
    return lastStatuses.values().stream().mapToDouble(each -> each.status.cpuMs()).sum();
  }

  /** Records a failure. Only the first is kept, since the rest follow from it. */
  void report(IOException cause) {
    firstFailure.compareAndSet(null, cause);
  }

  static ShardLostException channelFailure(Exception cause) {
    return new ShardLostException(
        "the Redis that coordinates the shards failed: " + cause.getMessage());
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void poll() {
    // Checked before reading the statuses, so that a clean exit's final status is seen.
    List<Integer> exited =
        IntStream.range(0, processes.size())
            .filter(shard -> !processes.get(shard).isAlive())
            .boxed()
            .toList();
    try {
      channel
          .statuses()
          .forEach(
              (shard, status) ->
                  lastStatuses.merge(
                      shard,
                      new LastStatus(status, System.nanoTime()),
                      (old, fresh) -> old.status.heartbeat() == status.heartbeat() ? old : fresh));
    } catch (IOException | RedisFailure e) {
      report(channelFailure(e));
      return;
    }
    checkIdentities();
    exited.forEach(this::checkExit);
    checkHeartbeats();
    checkFailures();
    forwardProbeRequests();
  }

  private void checkIdentities() {
    List<Integer> mismatched = shardsWhere(each -> !each.status.plan().equals(group.identity()));
    if (!mismatched.isEmpty()) {
      report(
          new SetupException(
              "the shards of "
                  + group
                  + " were started for another scenario, target file, count, flags or version of the program"));
    }
  }

  private void checkExit(int shard) {
    LastStatus last = lastStatuses.get(shard);
    if (last == null || !last.status.isFinal()) {
      processes.get(shard).unexpectedExit().map(ShardLostException::new).ifPresent(this::report);
    }
  }

  private void checkHeartbeats() {
    List<Integer> silent = shardsWhere(each -> each.isSilentFor(ControlChannel.PEER_TIMEOUT));
    if (!silent.isEmpty()) {
      report(
          new ShardLostException(
              ShardGroup.formatShards(silent)
                  + " gave no sign of life for "
                  + Units.format(ControlChannel.PEER_TIMEOUT)));
    }
  }

  private void checkFailures() {
    boolean anySuspect = !shardsWhere(each -> each.isSilentFor(SUSPECT_AFTER)).isEmpty();
    lastStatuses.forEach(
        (shard, each) -> {
          Shard.Failure failure = each.status.failure();
          if (failure != null && !(failure.setupError() && anySuspect)) {
            String cause = "shard " + shard + ": " + failure.cause();
            report(
                failure.setupError() ? new SetupException(cause) : new ShardLostException(cause));
          }
        });
  }

  /** Forwards the shards' probe requests, once per room. All shards ask for the same kind. */
  private void forwardProbeRequests() {
    List<ProbeRequest> requests =
        lastStatuses.values().stream()
            .map(each -> each.status.probeRequest())
            .filter(Objects::nonNull)
            .toList();
    List<Integer> rooms =
        requests.stream().flatMap(each -> each.rooms().stream()).distinct().toList();
    if (!rooms.isEmpty()) {
      onProbeRequest.accept(new ProbeRequest(requests.get(0).kind(), rooms));
    }
  }

  private List<Integer> shardsBefore(Phase phase) {
    List<Integer> reached =
        shardsWhere(
            each ->
                each.status.plan().equals(group.identity())
                    && each.status.phase().compareTo(phase) >= 0);
    return IntStream.range(0, group.count())
        .boxed()
        .filter(shard -> !reached.contains(shard))
        .toList();
  }

  private List<Integer> shardsWhere(Predicate<LastStatus> test) {
    return lastStatuses.entrySet().stream()
        .filter(each -> test.test(each.getValue()))
        .map(Map.Entry::getKey)
        .toList();
  }
}
