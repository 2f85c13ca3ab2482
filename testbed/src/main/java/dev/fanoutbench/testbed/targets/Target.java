package dev.fanoutbench.testbed.targets;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.load.Endpoint;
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
import java.net.InetSocketAddress;
import java.net.URI;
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
 * @param file that describes it
 * @param ready a URL that answers 2xx once a node serves; without it, the port decides
 * @param quiet for how long it may hold a message back, and still deliver it
 */
public record Target(
    String name,
    Path file,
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

  /**
   * They are running already. A command that was not given is empty.
   *
   * @param remote whether only the shards can reach them, and the harness cannot
   */
  public record Running(
      List<Template> urls,
      List<Template> kill,
      List<Template> stop,
      List<Template> start,
      boolean remote)
      implements Nodes {
    /** Of a node by its number, at the address that its URL has from this machine. */
    public Endpoint endpoint(int number) {
      Template url = urls.get(number - 1);
      String name = Node.firstName(number);
      URI sample = URI.create(url.fill(Map.of(Words.ROOM, "")));
      InetSocketAddress address = Endpoint.addressOf(sample);
      Map<String, String> words =
          Map.of(
              Words.NODE,
              Integer.toString(number),
              Words.NODE_ID,
              name,
              Words.HOST,
              sample.getHost(),
              Words.PORT,
              Integer.toString(address.getPort()));
      return new Endpoint(name, address, url, words, room -> true);
    }
  }

  /** Where its commands run. */
  public Path folder() {
    return requireNonNull(file.getParent());
  }

  public Target with(Nodes other) {
    return new Target(name, file, other, ready, readyTimeout, stopTimeout, quiet, wire, publishing);
  }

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

  public Publishers publishers(Venue venue, String redisUrl, int maxlen, long seed)
      throws IOException, InterruptedException {
    return switch (publishing.via()) {
      case PUBSUB, STREAM -> new KeyPublishers(venue, publishing, redisUrl, maxlen);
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
