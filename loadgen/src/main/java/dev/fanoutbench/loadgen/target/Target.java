package dev.fanoutbench.loadgen.target;

import dev.fanoutbench.infra.network.RunNetwork;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.template.SecretMasker;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.protocol.ClientConfig;
import dev.fanoutbench.loadgen.publish.Publishers;
import dev.fanoutbench.testbed.fleet.NodeEndpoint;
import dev.fanoutbench.testbed.fleet.RoomNodeProvider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a run tests: the built-in node, or a target. */
public interface Target {
  /** Describes a live node to the shards. */
  default EndpointSpec describe(NodeEndpoint node, List<String> rooms) {
    return EndpointSpec.of(node, rooms);
  }

  RoomNodeProvider hosting(ProcessWorkspace workspace, RunNetwork network, Path logs);

  Publishers publishers(LoadContext context, String redisUrl, long seed)
      throws IOException, InterruptedException;

  ClientConfig config();

  /** The key that a run may create for a room. */
  Optional<String> keyOf(String room);

  /** The key or channel that a room's messages go to, unless only the target knows. */
  Optional<String> destinationOf(String room);

  /** That of a stream's entry which holds the message. */
  String field();

  /** Whether the run's Redis is the one that its nodes use. */
  boolean sharesRedis();

  SecretMasker secrets(String redisUrl);
}
