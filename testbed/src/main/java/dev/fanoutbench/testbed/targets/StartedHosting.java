package dev.fanoutbench.testbed.targets;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.redis.Address;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.Step;
import dev.fanoutbench.testbed.fleet.Host;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.fleet.ProcessHost;
import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Child;
import dev.fanoutbench.testbed.process.Cores;
import dev.fanoutbench.testbed.process.Ports;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Words;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CopyOnWriteArrayList;

/** A target whose command the harness runs, once for each node. */
final class StartedHosting extends TargetHosting {
  private final Target.Started started;
  private final int maxlen;
  private final List<Child> processes = new CopyOnWriteArrayList<>();

  StartedHosting(
      Target target,
      Target.Started started,
      Workspace workspace,
      Network network,
      int maxlen,
      Path logs) {
    super(target, workspace, network, logs);
    this.started = started;
    this.maxlen = maxlen;
  }

  @Override
  public Host host(int number) throws IOException {
    return new StartedHost(number);
  }

  @Override
  public List<Child> processes() {
    return List.copyOf(processes);
  }

  @Override
  void end() {
    processes.forEach(Child::kill);
  }

  private final class StartedHost extends ProcessHost {
    private final Path folder;
    private final String redisUrl;
    private final Map<String, String> lastingWords;
    private final InetSocketAddress address;
    private final Readiness readiness;

    StartedHost(int number) throws IOException {
      super(started.stopSignal(), target.stopTimeout());
      folder = workspace.newFolder(Node.firstName(number));
      redisUrl = network.redisUrlOfNode(number);
      Address redis = RedisUrl.parse(redisUrl).seeds().get(0);
      lastingWords =
          Map.of(
              Words.NODE, Integer.toString(number),
              Words.NODE_ID, Node.firstName(number),
              Words.HOST, "127.0.0.1",
              Words.PORT, Integer.toString(Ports.free()),
              Words.SECOND_PORT, Integer.toString(Ports.free()),
              Words.REDIS_URL, redisUrl,
              Words.REDIS_HOST, redis.host(),
              Words.REDIS_PORT, Integer.toString(redis.port()),
              Words.DIR, folder.toString(),
              Words.MAXLEN, Integer.toString(maxlen));
      InetSocketAddress own =
          Endpoint.addressOf(
              URI.create(started.subscribe().fill(lastingWords, Map.of(Words.ROOM, ""))));
      address = network.addressOf(number, own);
      readiness = new Readiness(target, own, lastingWords);
    }

    @Override
    protected Life start(String name, Optional<Strategy> strategy) throws IOException {
      Map<String, String> words = new HashMap<>(lastingWords);
      words.put(Words.NODE_ID, name);
      for (Map.Entry<String, Template> file : started.files().entrySet()) {
        Files.writeString(folder.resolve(file.getKey()), file.getValue().fill(words));
      }
      Map<String, String> environment = new HashMap<>(Map.of("REDIS_URL", redisUrl));
      started.env().forEach((variable, value) -> environment.put(variable, value.fill(words)));
      Child process =
          workspace.startTree(
              name,
              workspace.cores().command(Cores.Party.NODE, fill(started.command(), words)),
              environment,
              target.folder(),
              logOf(name));
      processes.add(process);
      return new Life(
          new Endpoint(name, address, started.subscribe(), words, room -> true), process);
    }

    /** A program without a handler for the signal ends with a code that says so. */
    @Override
    protected boolean isOrderly(int exitCode) {
      return true;
    }

    @Override
    public void awaitReady() throws SetupException, InterruptedException {
      Optional<String> failure = process().awaitStart(target.readyTimeout(), readiness);
      if (failure.isPresent()) {
        boolean leftQuietly = process().awaitExit(Duration.ZERO).equals(OptionalInt.of(0));
        String why =
            leftQuietly
                ? "the command must stay in the foreground; if it left a daemon behind, end that yourself"
                : readiness.lastAnswer();
        throw Step.START.failed(failure.get() + (why.isEmpty() ? "" : "; " + why));
      }
    }
  }
}
