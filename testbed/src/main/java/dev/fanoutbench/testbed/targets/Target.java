package dev.fanoutbench.testbed.targets;

import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.load.HttpPublishers;
import dev.fanoutbench.testbed.load.KeyPublishers;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.Publishing;
import dev.fanoutbench.testbed.load.SocketPublishers;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Template;
import dev.fanoutbench.testbed.protocol.Wire;
import dev.fanoutbench.testbed.protocol.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server to test in place of the built-in node.
 *
 * @param folder where its commands run
 * @param ready a URL that answers 2xx once a node serves; without it, the port decides
 * @param quiet for how long it may hold a message back, and still deliver it
 */
public record Target(
    String name,
    Path folder,
    Nodes nodes,
    Optional<Template> ready,
    Duration readyTimeout,
    Duration stopTimeout,
    Duration quiet,
    Wire wire,
    Publishing publishing) {
  /** Where the nodes come from. */
  public sealed interface Nodes {}

  /**
   * The harness starts a process for each.
   *
   * @param files by name, written for each node
   */
  public record Started(
      List<Template> command,
      Map<String, Template> env,
      Map<String, Template> files,
      String stopSignal,
      Template subscribe)
      implements Nodes {
    public boolean uses(String placeholder) {
      return Stream.of(command, env.values(), files.values())
          .flatMap(Collection::stream)
          .anyMatch(template -> template.uses(placeholder));
    }
  }

  /** They are running already. A command that was not given is empty. */
  public record Running(
      List<Template> urls, List<Template> kill, List<Template> stop, List<Template> start)
      implements Nodes {}

  /** Whether the scenario's retention reaches it. */
  public boolean usesMaxlen() {
    return publishing.streamOf("").isPresent()
        || (nodes instanceof Started started && started.uses(Words.MAXLEN));
  }

  /** Whether a client tells it which room it wants. */
  public boolean knowsRooms() {
    List<Template> urls =
        nodes instanceof Running running ? running.urls : List.of(((Started) nodes).subscribe);
    return Stream.of(urls, wire.headers().values(), wire.join().stream().toList())
        .flatMap(Collection::stream)
        .anyMatch(template -> template.uses(Words.ROOM));
  }

  /** Whether the run's Redis is its own too. */
  public boolean sharesRedis() {
    return nodes instanceof Started || publishing.usesRedis();
  }

  public RoomHosting hosting(Workspace workspace, Network network, int maxlen, Path logs) {
    return nodes instanceof Running running
        ? new RunningHosting(this, running, workspace, network, logs)
        : new StartedHosting(this, (Started) nodes, workspace, network, maxlen, logs);
  }

  public Publishers publishers(Venue venue, Network network, int maxlen, long seed)
      throws IOException, InterruptedException {
    return switch (publishing.via()) {
      case PUBSUB, STREAM ->
          new KeyPublishers(venue, publishing, network.redisUrlOfPublishers(), maxlen);
      case SOCKET -> new SocketPublishers(venue, publishing, seed);
      case HTTP -> new HttpPublishers(venue, publishing);
    };
  }

  /** Its own, and the password of the Redis that it is given. */
  public Secrets secrets(String redisUrl) {
    String password = RedisUrl.parse(redisUrl).access().password();
    return password == null ? wire.secrets() : wire.secrets().and(List.of(password, redisUrl));
  }
}
