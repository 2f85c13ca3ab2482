package dev.fanoutbench.testbed.fleet;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.ChildProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Controls a node that runs as a child process of the harness. */
public abstract class ProcessController implements NodeController {
  /** One launch of the node. The endpoint is null for a worker or a producer. */
  public record Incarnation(@Nullable NodeEndpoint endpoint, ChildProcess process) {}

  private final String stopSignal;
  private final Duration stopTimeout;
  private volatile @Nullable Incarnation incarnation;
  private volatile boolean killed;

  protected ProcessController(String stopSignal, Duration stopTimeout) {
    this.stopSignal = stopSignal;
    this.stopTimeout = stopTimeout;
  }

  protected abstract Incarnation start(String name, Optional<Strategy> strategy) throws IOException;

  protected abstract boolean isCleanExit(int exitCode);

  protected final ChildProcess process() {
    return requireNonNull(incarnation).process;
  }

  @Override
  public final void launch(String name, Optional<Strategy> strategy) throws IOException {
    killed = false;
    incarnation = start(name, strategy);
  }

  @Override
  public final NodeEndpoint endpoint() {
    return requireNonNull(requireNonNull(incarnation).endpoint);
  }

  @Override
  public final boolean isAlive() {
    return process().isAlive();
  }

  @Override
  public final void kill() {
    killed = true;
    process().kill();
  }

  @Override
  public final void stop() throws IOException, InterruptedException {
    process().stop(stopSignal);
  }

  /** Kills the node if it does not exit within the stop timeout. */
  @Override
  public final boolean awaitExit() {
    boolean exitedAsRequested =
        killed || process().awaitExit(stopTimeout).stream().anyMatch(this::isCleanExit);
    process().kill();
    return exitedAsRequested;
  }

  @Override
  public final boolean signal(String signal) throws IOException, InterruptedException {
    return process().signal(signal);
  }
}
