package dev.fanoutbench.testbed.fleet;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.infra.network.NetworkHop;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.support.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;

/**
 * A load balancer's view of the nodes. It learns of a node's state only from periodic checks, so it
 * offers a dead node for a while, and a new one late. Thread-safe.
 */
public final class HealthChecker implements AutoCloseable {
  /**
   * How nodes are checked and drained.
   *
   * @param failedChecks how many checks in a row must fail before a node is no longer offered
   * @param draining how long a node that is being stopped gets no new connections and keeps its
   *     open ones; empty if the balancer is not told of a stop
   */
  public record Settings(Duration interval, int failedChecks, Optional<Duration> draining) {}

  private static final Duration READY_MARGIN = Duration.ofSeconds(10);

  private final Settings settings;
  private final RunNetwork network;
  private final List<ScheduledExecutorService> threads = new CopyOnWriteArrayList<>();

  public HealthChecker(Settings settings, RunNetwork network) {
    this.settings = settings;
    this.network = network;
  }

  /** Starts to check a node, which has just become ready. */
  NodeHealth watch(int number, BooleanSupplier check) {
    return new NodeHealth(number, check);
  }

  @Override
  public void close() {
    threads.forEach(ScheduledExecutorService::shutdownNow);
  }

  /** One node's state. It has its own thread, as a check can wait for seconds. */
  final class NodeHealth {
    private final ScheduledExecutorService thread = Threads.scheduler("fanout-health-check");
    private final int number;
    private int failures;
    private boolean deregistered;
    private Future<?> endOfDraining = CompletableFuture.completedFuture(0);

    private NodeHealth(int number, BooleanSupplier check) {
      this.number = number;
      threads.add(thread);
      var unused = Threads.repeat(thread, settings.interval(), () -> record(check.getAsBoolean()));
    }

    synchronized boolean isOffered() {
      return !deregistered && failures < settings.failedChecks();
    }

    /** Called when a graceful stop begins. */
    synchronized void drain() {
      settings
          .draining()
          .ifPresent(
              time -> {
                deregistered = true;
                Runnable cut = Threads.reportingFailures(this::cutConnections);
                endOfDraining = thread.schedule(cut, time.toNanos(), NANOSECONDS);
              });
    }

    /** Called when the node is ready again. Returns once a check has shown that. */
    void awaitOffered() throws SetupException, InterruptedException {
      synchronized (this) {
        endOfDraining.cancel(false);
        failures = deregistered ? settings.failedChecks() : failures;
        deregistered = false;
      }
      Polling.require(
          settings.interval().plus(READY_MARGIN),
          "node " + number + " to pass a health check",
          this::isOffered);
    }

    private synchronized void record(boolean passed) {
      failures = passed ? 0 : Math.min(failures + 1, settings.failedChecks());
    }

    private void cutConnections() {
      network.links(NetworkHop.CLIENT_NODE, node -> node == number).forEach(FaultyLink::reset);
    }
  }
}
