package dev.fanoutbench.impl.process;

import dev.fanoutbench.impl.api.Backplane;
import dev.fanoutbench.impl.api.Driver;
import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.impl.api.Retention;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.impl.api.Route;
import dev.fanoutbench.impl.api.Sockets;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.support.command.CommandLines;
import dev.fanoutbench.support.command.Daemon;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.support.command.RedisUrlOption;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The {@code fanout-bench node} command, which can also run from this module alone. */
@Command(
    name = "node",
    description = "Runs one fan-out node, until SIGTERM or Ctrl-C.",
    sortOptions = false,
    footer = {
      "%nExample:",
      "  fanout-bench node --strategy streams --port 8080 --redis redis://localhost"
    })
@SuppressWarnings("NullAway.Init") // picocli fills in the required options.
public final class NodeCommand implements Callable<Integer> {
  /**
   * Turns off the libraries' Flight Recorder events, which add a third to the start-up time, and
   * Netty's sampling of buffers for leaks, which takes a stack trace for one in 128.
   */
  private static final Map<String, String> DEFAULT_PROPERTIES =
      Map.of(
          "io.netty.jfr.enabled", "false",
          "io.lettuce.core.jfr", "false",
          "io.netty.leakDetection.level", "disabled");

  @Option(
      names = "--strategy",
      required = true,
      paramLabel = "S",
      description = "One of ${COMPLETION-CANDIDATES}.")
  private Strategy strategy;

  @Option(
      names = "--port",
      required = true,
      paramLabel = "P",
      description = "Where clients connect.")
  private int port;

  @Mixin final RedisUrlOption redis = new RedisUrlOption();

  @Option(names = "--host", description = "The address to listen on. Default: 127.0.0.1.")
  private @Nullable String host;

  @Option(
      names = "--node-id",
      paramLabel = "ID",
      description = "The name in consumer groups. Default: the machine's name and the port.")
  private @Nullable String nodeId;

  @Option(names = "--driver", paramLabel = "D", description = "lettuce (default) or jedis.")
  private Driver driver = Driver.LETTUCE;

  @Option(names = "--sockets", paramLabel = "K", description = "netty (default) or java-websocket.")
  private Sockets sockets = Sockets.NETTY;

  @Option(
      names = "--route",
      converter = RouteConverter.class,
      paramLabel = "ROOMS=S",
      description = "Another strategy for some rooms, as in 'typing-*=pubsub'. Repeatable.")
  private List<Route> routes = new ArrayList<>();

  @Option(
      names = "--maxlen",
      paramLabel = "N",
      description = "Keep about N entries per room. Default: 10000.")
  private @Nullable Long maxlen;

  @Option(names = "--max-age", paramLabel = "TIME", description = "Keep entries by age instead.")
  private @Nullable Duration maxAge;

  @Option(
      names = "--retry",
      paramLabel = "R",
      description =
          "Whether to resend a publish that gets no reply: never (default), blind or deduplicated.")
  private Retry retry = Retry.NEVER;

  @Option(
      names = "--replicas",
      paramLabel = "N",
      description = "How many replicas streams-replicated waits for. Default: 1.")
  private @Nullable Integer replicas;

  @Option(
      names = "--drain",
      paramLabel = "TIME",
      description = "When stopping, spread the closing of clients over this time. Default: 0s.")
  private @Nullable Duration drain;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "COUNT of a read, at most. Default: 512.")
  private @Nullable Integer count;

  @Option(
      names = "--block",
      paramLabel = "TIME",
      description = "BLOCK of a read; more than 2s counts as 2s. Default: 1s.")
  private @Nullable Duration block;

  @Option(
      names = "--claim-idle",
      paramLabel = "TIME",
      description = "Claim entries that have been pending this long. Default: 5s.")
  private @Nullable Duration claimIdle;

  @Option(
      names = "--forget-after",
      paramLabel = "TIME",
      description = "Remove the groups of nodes that have been idle this long. Default: 10m.")
  private @Nullable Duration forgetAfter;

  @Option(
      names = "--expire",
      paramLabel = "TIME",
      description = "Remove the streams of rooms that have been idle this long. Default: never.")
  private @Nullable Duration expire;

  @Option(
      names = "--max-frame",
      paramLabel = "SIZE",
      description = "The largest message that a client may send. Default: 1MB.")
  private @Nullable String maxFrame;

  @Option(
      names = "--client-buffer",
      paramLabel = "SIZE",
      description = "The most bytes queued for a client that does not read. Default: 4MB.")
  private @Nullable String clientBuffer;

  @Option(
      names = "--ping",
      paramLabel = "TIME",
      description = "How often clients are pinged, and how long they have to answer. Default: 20s.")
  private @Nullable Duration ping;

  // The harness sets the next three as properties, since it also starts builds that lack the flags.
  @Option(
      names = "--no-sweep",
      description = "Leave it to other nodes to remove unused streams and groups.")
  private boolean noSweep = Boolean.getBoolean("fanoutbench.no-sweep");

  @Option(
      names = "--max-clients",
      paramLabel = "N",
      defaultValue = "${sys:fanoutbench.max-clients}",
      description = "Close further clients with 1013. Default: one per 16KB of heap.")
  private @Nullable Integer maxClients;

  @Option(
      names = "--max-rooms",
      paramLabel = "N",
      defaultValue = "${sys:fanoutbench.max-rooms}",
      description = "Refuse joins of further rooms with 1013. Default: one per 10KB of heap.")
  private @Nullable Integer maxRooms;

  @Option(
      names = "--max-rooms-per-client",
      paramLabel = "N",
      defaultValue = "${sys:fanoutbench.max-rooms-per-client}",
      description = "The most rooms that one connection may be in. Default: 1000.")
  private @Nullable Integer maxRoomsPerClient;

  @Option(
      names = "--allow-origin",
      paramLabel = "ORIGIN",
      description =
          "A site whose pages may connect, as in https://app.example.com. Repeatable. Default: any.")
  private List<String> origins = new ArrayList<>();

  @Option(
      names = "--admin-port",
      paramLabel = "P",
      description = "Serve /healthz and /metrics here.")
  private @Nullable Integer adminPort;

  @Mixin final HelpOption help = new HelpOption();

  private static final class RouteConverter implements ITypeConverter<Route> {
    @Override
    public Route convert(String text) throws Exception {
      return CommandLines.converter(Route::parse).convert(text);
    }
  }

  public static void main(String[] arguments) {
    System.exit(CommandLines.of(new NodeCommand()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    DEFAULT_PROPERTIES.forEach(System.getProperties()::putIfAbsent);
    FanoutNode.Builder settings = settings();
    return Daemon.run(
        () -> {
          FanoutNode node = settings.start();
          return () -> {
            node.close();
            return 0;
          };
        });
  }

  private FanoutNode.Builder settings() {
    FanoutNode.Builder node = FanoutNode.builder(backplane()).port(port).sockets(sockets);
    Optional.ofNullable(host).ifPresent(node::host);
    Optional.ofNullable(nodeId).ifPresent(node::nodeId);
    Optional.ofNullable(count).ifPresent(node::count);
    Optional.ofNullable(block).ifPresent(node::block);
    Optional.ofNullable(claimIdle).ifPresent(node::claimIdle);
    Optional.ofNullable(forgetAfter).ifPresent(node::forgetAfter);
    Optional.ofNullable(expire).ifPresent(node::expire);
    Optional.ofNullable(drain).ifPresent(node::drain);
    node.sweep(!noSweep).warmUp(true);
    Optional.ofNullable(maxFrame).map(Units::bytes).ifPresent(node::maxFrameBytes);
    Optional.ofNullable(clientBuffer).map(Units::bytes).ifPresent(node::clientBufferBytes);
    Optional.ofNullable(ping).ifPresent(node::pingInterval);
    Optional.ofNullable(maxClients).ifPresent(node::maxClients);
    Optional.ofNullable(maxRooms).ifPresent(node::maxRooms);
    Optional.ofNullable(maxRoomsPerClient).ifPresent(node::maxRoomsPerClient);
    origins.forEach(node::allowOrigin);
    Optional.ofNullable(adminPort).ifPresent(node::adminPort);
    return node;
  }

  private Backplane backplane() {
    String url = redis.url();
    if (maxlen != null && maxAge != null) {
      throw new IllegalArgumentException("give --maxlen or --max-age, not both");
    }
    Backplane backplane = Backplane.of(url, strategy).withDriver(driver).withRetry(retry);
    for (Route route : routes) {
      backplane = backplane.withRoute(route);
    }
    if (replicas != null) {
      if (!strategy.needsReplicas()
          && routes.stream().noneMatch(route -> route.strategy().needsReplicas())) {
        throw new IllegalArgumentException("--replicas has an effect only on streams-replicated");
      }
      backplane = backplane.withReplicas(replicas);
    }
    if (maxAge != null) {
      return backplane.withRetention(new Retention.ByAge(maxAge));
    }
    return maxlen == null ? backplane : backplane.withRetention(new Retention.ByLength(maxlen));
  }
}
