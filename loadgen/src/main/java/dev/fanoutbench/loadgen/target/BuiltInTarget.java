package dev.fanoutbench.loadgen.target;

import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.format.RoomKeys;
import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.protocol.FanoutProtocol;
import dev.fanoutbench.loadgen.publish.BackplanePublishers;
import dev.fanoutbench.loadgen.publish.PublishConfig;
import dev.fanoutbench.loadgen.publish.PublisherKind;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.loadgen.publish.SocketPublishers;
import dev.fanoutbench.testbed.fleet.BuiltInNodeProvider;
import dev.fanoutbench.testbed.fleet.NodeSettings;
import dev.fanoutbench.testbed.fleet.ProgramBuild;
import dev.fanoutbench.testbed.fleet.RoomNodeProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The built-in node as a target, with its publishers.
 *
 * @param rewindsNear whether clients of one room ask to resume near a cursor that is gone
 */
public record BuiltInTarget(
    ProgramBuild build, NodeSettings settings, PublisherKind publisherKind, boolean rewindsNear)
    implements Target {
  @Override
  public RoomNodeProvider nodeProvider(ProcessWorkspace workspace, RunNetwork network, Path logs) {
    return new BuiltInNodeProvider(build, workspace, network, settings, logs);
  }

  @Override
  public Publishers publishers(LoadContext context, String redisUrl, long seed)
      throws IOException, InterruptedException {
    if (publisherKind == PublisherKind.SOCKET) {
      return new SocketPublishers(context, PublishConfig.BUILT_IN, seed);
    }
    List<NodeSettings> backplaneSettings = new ArrayList<>(List.of(settings));
    if (publisherKind == PublisherKind.DUAL) {
      backplaneSettings.add(
          settings.withStrategy(
              settings.strategyFor(context.rooms().get(0)).usesStream()
                  ? Strategy.PUBSUB
                  : Strategy.STREAMS));
    }

    return new BackplanePublishers(
        context, backplaneSettings.stream().map(each -> each.backplane(redisUrl)).toList());
  }

  @Override
  public ClientConfig clientConfig() {
    return rewindsNear
        ? ClientConfig.of(new FanoutProtocol(true, Map.of("rewind", "near")), SecretMasker.NONE)
        : ClientConfig.BUILT_IN;
  }

  /** Allows the node its poll and claim intervals, and a second for a busy machine. */
  @Override
  public Duration quiet(List<String> rooms) {
    return rooms.stream()
        .map(settings::maxDeliveryDelay)
        .max(Duration::compareTo)
        .orElseThrow()
        .plusSeconds(1);
  }

  @Override
  public Optional<String> keyOf(String room) {
    return Optional.of(RoomKeys.room(room));
  }

  @Override
  public Optional<String> destinationOf(String room) {
    return keyOf(room);
  }

  @Override
  public String messageField() {
    return RoomKeys.DATA;
  }

  /** Masks nothing, because the built-in node never prints Redis's password. */
  @Override
  public SecretMasker secrets(String redisUrl) {
    return SecretMasker.NONE;
  }
}
