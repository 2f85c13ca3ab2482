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
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The server that a run tests: the built-in node, or an external one. */
public interface Target {
  /** Describes a live node to the shards. */
  default EndpointSpec describe(NodeEndpoint node, List<String> rooms) {
    return EndpointSpec.of(node, rooms);
  }

  RoomNodeProvider nodeProvider(ProcessWorkspace workspace, RunNetwork network, Path logs);

  Publishers publishers(LoadContext context, String redisUrl, long seed)
      throws IOException, InterruptedException;

  ClientConfig clientConfig();

  /** Returns how long the server may hold back a message. */
  Duration quiet(List<String> rooms);

  /** Returns the Redis key that a run may create for a room. */
  Optional<String> keyOf(String room);

  /** Returns the key or channel that a room's messages go to; empty if only the target knows. */
  Optional<String> destinationOf(String room);

  /** Returns the field of a stream entry that holds the message. */
  String messageField();

  SecretMasker secrets(String redisUrl);
}
