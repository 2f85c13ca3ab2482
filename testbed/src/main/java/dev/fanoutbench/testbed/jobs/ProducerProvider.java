package dev.fanoutbench.testbed.jobs;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.checker.history.PublishOutcome;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.testbed.fleet.NodeController;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.fleet.ProcessController;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the producer's process and sends it requests, which fail while it is down. */
public final class ProducerProvider implements NodeProvider {
  private final JobProcessLauncher launcher;
  private final Path database;
  private final List<ChildProcess> processes = new CopyOnWriteArrayList<>();
  private volatile @Nullable ProducerConnection connection;

  public ProducerProvider(JobProcessLauncher launcher, Path database) {
    this.launcher = launcher;
    this.database = database;
  }

  @Override
  public NodeController controller(int number) throws IOException {
    return new ProducerController(FreePorts.next(), launcher.network().redisUrlOfPublishers());
  }

  @Override
  public List<ChildProcess> processes() {
    return List.copyOf(processes);
  }

  /** Asks the producer to send a job. Never blocks. */
  public void publish(int publisher, int entity, String text, Consumer<PublishOutcome> onOutcome) {
    requireNonNull(connection).request(text, onOutcome);
  }

  @Override
  public void close() {
    processes.forEach(ChildProcess::kill);
    Optional.ofNullable(connection).ifPresent(ProducerConnection::close);
  }

  private final class ProducerController extends ProcessController {
    private final int port;
    private final String redisUrl;
    private volatile BooleanSupplier ready = () -> false;

    ProducerController(int port, String redisUrl) {
      super("TERM", Duration.ZERO);
      this.port = port;
      this.redisUrl = redisUrl;
    }

    @Override
    protected Incarnation start(String name, Optional<Strategy> strategy) throws IOException {
      JobProcessLauncher.Launch launch =
          launcher.start(
              "producer",
              ProducerProgram.class,
              ProducerProgram.arguments(launcher.settings(), port, database),
              redisUrl);
      ready = () -> launch.hasLogged(ProducerProgram.READY);
      processes.add(launch.process());
      return new Incarnation(null, launch.process());
    }

    /** The producer is only ever killed, so no exit is clean. */
    @Override
    protected boolean isCleanExit(int exitCode) {
      return false;
    }

    @Override
    public void awaitReady() throws IOException, InterruptedException {
      process().awaitReady(ready);
      connection = new ProducerConnection(port);
    }
  }
}
