package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.NodeSection;
import dev.fanoutbench.testbed.fleet.Build;
import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Wire;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/** What a run tests: the built-in node, or a target. */
interface Subject {
  /** {@code roomSuffix} ends the name of every room. */
  static Subject of(Optional<Target> target, Values values, Build build, String roomSuffix) {
    return target
        .<Subject>map(server -> new TargetSubject(server, values.get(NodeSection.MAXLEN)))
        .orElseGet(
            () ->
                new BuiltInSubject(
                    build,
                    NodeSection.nodeSettings(values, roomSuffix),
                    values.get(LoadSection.VIA)));
  }

  RoomHosting hosting(Workspace workspace, Network network, Path logs);

  Publishers publishers(Venue venue, String redisUrl, long seed)
      throws IOException, InterruptedException;

  Wire wire();

  /** The key that a run may create for a room. */
  Optional<String> keyOf(String room);

  /** The key or channel that a room's messages go to, unless only the target knows. */
  Optional<String> destinationOf(String room);

  /** That of a stream's entry which holds the message. */
  String field();

  /** Whether the run's Redis is the one that its nodes use. */
  boolean sharesRedis();

  Secrets secrets(String redisUrl);
}
