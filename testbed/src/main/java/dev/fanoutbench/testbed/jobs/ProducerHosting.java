package dev.fanoutbench.testbed.jobs;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.testbed.fleet.Host;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.fleet.ProcessHost;
import dev.fanoutbench.testbed.ledger.Outcome;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Ports;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The producer's process, and the way into it. While it is down, requests fail. */
public final class ProducerHosting implements Hosting, Publishers {
  private final Launcher launcher;
  private final Path database;
  private final List<Child> processes = new CopyOnWriteArrayList<>();
  private volatile @Nullable ProducerLine line;

  public ProducerHosting(Launcher launcher, Path database) {
    this.launcher = launcher;
    this.database = database;
  }

  @Override
  public Host host(int number) throws IOException {
    return new ProducerHost(Ports.free(), launcher.network().redisUrlOfPublishers());
  }

  @Override
  public List<Child> processes() {
    return List.copyOf(processes);
  }

  @Override
  public void publish(int publisher, int entity, String text, Consumer<Outcome> onOutcome) {
    requireNonNull(line).request(text, onOutcome);
  }

  @Override
  public void close() {
    processes.forEach(Child::kill);
    Optional.ofNullable(line).ifPresent(ProducerLine::close);
  }

  private final class ProducerHost extends ProcessHost {
    private final int port;
    private final String redisUrl;
    private volatile BooleanSupplier ready = () -> false;

    ProducerHost(int port, String redisUrl) {
      super("TERM", Duration.ZERO);
      this.port = port;
      this.redisUrl = redisUrl;
    }

    @Override
    protected Life start(String name, Optional<Strategy> strategy) throws IOException {
      Launcher.Launch launch =
          launcher.start(
              "producer",
              ProducerProgram.class,
              ProducerProgram.arguments(launcher.plan(), port, database),
              redisUrl);
      ready = () -> launch.hasSaid(ProducerProgram.READY);
      processes.add(launch.process());
      return new Life(null, launch.process());
    }

    /** It is only ever killed. */
    @Override
    protected boolean isOrderly(int exitCode) {
      return false;
    }

    @Override
    public void awaitReady() throws IOException, InterruptedException {
      process().awaitReady(ready);
      line = new ProducerLine(port);
    }
  }
}
