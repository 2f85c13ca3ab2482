package dev.fanoutbench.loadgen.target;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.Placeholders;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.ExternalRedisPublishers;
import dev.fanoutbench.loadgen.publish.HttpPublishers;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.loadgen.publish.SocketPublishers;
import dev.fanoutbench.testbed.external.RunningTargetProvider;
import dev.fanoutbench.testbed.external.StartedTargetProvider;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.external.TargetSettings;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.fleet.RoomNodeProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Creates the nodes and publishers of a server that a target file describes. */
public record ExternalTarget(TargetSpec spec, int maxlen) implements Target {
  @Override
  public RoomNodeProvider nodeProvider(ProcessWorkspace workspace, RunNetwork network, Path logs) {
    var settings =
        new TargetSettings(
            spec.folder(),
            spec.ready(),
            spec.readyTimeout(),
            spec.stopTimeout(),
            spec.quiet(),
            spec.clientConfig().tls(),
            spec.secrets(network.directRedisUrl()),
            spec.publishConfig()::streamOf);
    return spec.nodes() instanceof TargetNodes.Running running
        ? new RunningTargetProvider(settings, running, workspace, network, logs)
        : new StartedTargetProvider(
            settings, (TargetNodes.Started) spec.nodes(), workspace, network, maxlen, logs);
  }

  /** A running node's URL may hold secrets, so shards get only its number and address. */
  @Override
  public EndpointSpec describe(NodeEndpoint node, List<String> rooms) {
    if (!(spec.nodes() instanceof TargetNodes.Running running)) {
      return EndpointSpec.of(node, rooms);
    }
    return new EndpointSpec(
        node.name(),
        running.remote() ? null : node.address().getHostString(),
        node.address().getPort(),
        Map.of(Placeholders.NODE, requireNonNull(node.placeholders().get(Placeholders.NODE))),
        Set.of());
  }

  @Override
  public Publishers publishers(LoadContext context, String redisUrl, long seed)
      throws IOException, InterruptedException {
    PublishConfig config = spec.publishConfig();
    if (config.usesRedis()) {
      return new ExternalRedisPublishers(context, config, redisUrl, maxlen);
    }
    return config.kind() == PublisherKind.SOCKET
        ? new SocketPublishers(context, config, seed)
        : new HttpPublishers(context, config);
  }

  @Override
  public ClientConfig clientConfig() {
    return spec.clientConfig();
  }

  @Override
  public Duration quiet(List<String> rooms) {
    return spec.quiet();
  }

  @Override
  public Optional<String> keyOf(String room) {
    return spec.publishConfig().streamOf(room);
  }

  @Override
  public Optional<String> destinationOf(String room) {
    PublishConfig publishing = spec.publishConfig();
    return publishing
        .to()
        .filter(key -> publishing.usesRedis())
        .map(key -> key.fill(Map.of(Placeholders.ROOM, room)));
  }

  @Override
  public String messageField() {
    return spec.publishConfig().field();
  }

  @Override
  public SecretMasker secrets(String redisUrl) {
    return spec.secrets(redisUrl);
  }
}
