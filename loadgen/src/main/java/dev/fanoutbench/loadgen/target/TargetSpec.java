package dev.fanoutbench.loadgen.target;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.redis.RedisDeployment;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.infra.template.Template;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.protocol.TokenSource;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A server to test in place of the built-in node.
 *
 * @param file the target file that describes the server
 * @param ready a URL that answers 2xx once a node is ready; without it, an open port decides
 * @param quiet how long the server may delay a message and still deliver it
 * @param warnings what is allowed in the file, but may be a mistake
 */
public record TargetSpec(
    String name,
    Path file,
    TargetNodes nodes,
    Optional<Template> ready,
    Duration readyTimeout,
    Duration stopTimeout,
    Duration quiet,
    RedisUse redis,
    ClientConfig clientConfig,
    PublishConfig publishConfig,
    List<String> warnings) {
  /** Returns the working folder of the target's commands. */
  public Path folder() {
    return requireNonNull(file.getParent());
  }

  public TargetSpec withNodes(TargetNodes other) {
    return new TargetSpec(
        name,
        file,
        other,
        ready,
        readyTimeout,
        stopTimeout,
        quiet,
        redis,
        clientConfig,
        publishConfig,
        warnings);
  }

  /** Whether the scenario's retention has any effect on this target. */
  public boolean usesMaxlen() {
    return publishConfig.streamOf("").isPresent()
        || (nodes instanceof TargetNodes.Started started && started.uses(Placeholders.MAXLEN));
  }

  /** Whether clients name their room, in the URL or anywhere else. */
  public boolean supportsRooms() {
    return clientConfig.namesRoom() || urls().stream().anyMatch(url -> url.uses(Placeholders.ROOM));
  }

  /**
   * Returns why a connection cannot join rooms once it is open; empty if it can.
   *
   * @param leaves whether it must also leave them
   */
  public Optional<String> whyOneRoom(boolean leaves) {
    boolean ownProtocol =
        clientConfig.program().isEmpty() && clientConfig.protocol() instanceof FanoutProtocol;
    Stream<Template> ofConnection =
        Stream.concat(
            urls().stream().map(url -> ownProtocol ? FanoutProtocol.withoutRoom(url) : url),
            Stream.concat(
                clientConfig.headers().values().stream(),
                clientConfig.join().filter(frame -> ownProtocol).stream()));
    if (ofConnection.anyMatch(template -> template.uses(Placeholders.ROOM))
        || clientConfig.tokens().filter(TokenSource::namesRoom).isPresent()) {
      return Optional.of("its URL, a header or its token names the room");
    }
    if (clientConfig.program().isPresent() || ownProtocol) {
      return Optional.empty();
    }
    return clientConfig.namesRoom()
        ? clientConfig.protocol().whyOneRoom(leaves)
        : Optional.of("nothing that its clients send has {room}");
  }

  private List<Template> urls() {
    return nodes instanceof TargetNodes.Running running
        ? running.urls()
        : List.of(((TargetNodes.Started) nodes).subscribe());
  }

  /** Whether the target uses the run's Redis, or may do so. */
  public boolean sharesRedis() {
    return redis != RedisUse.NO;
  }

  /** Resolves a node that the coordinator has described to a shard. */
  public NodeEndpoint endpoint(EndpointSpec node) {
    if (nodes instanceof TargetNodes.Running running) {
      NodeEndpoint direct =
          running.endpoint(
              Integer.parseInt(requireNonNull(node.placeholders().get(Placeholders.NODE))));
      return node.host() == null ? direct : direct.withAddress(node.address());
    }
    return new NodeEndpoint(
        node.name(),
        node.address(),
        ((TargetNodes.Started) nodes).subscribe(),
        node.placeholders(),
        node::resumes);
  }

  /** Returns a masker for the target's secrets and the password of the given Redis. */
  public SecretMasker secrets(String redisUrl) {
    String password =
        redisUrl.equals(RedisDeployment.NO_URL)
            ? null
            : RedisUrl.parse(redisUrl).access().password();
    return password == null
        ? clientConfig.secrets()
        : clientConfig.secrets().plus(List.of(password, redisUrl));
  }
}
