package dev.fanoutbench.chaos.run;

import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.Publishing;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Wire;
import dev.fanoutbench.testbed.protocol.Words;
import dev.fanoutbench.testbed.targets.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Somebody else's server, with the scenario's retention. */
record TargetSubject(Target target, int maxlen) implements Subject {
  @Override
  public RoomHosting hosting(Workspace workspace, Network network, Path logs) {
    return target.hosting(workspace, network, maxlen, logs);
  }

  @Override
  public Publishers publishers(Venue venue, String redisUrl, long seed)
      throws IOException, InterruptedException {
    return target.publishers(venue, redisUrl, maxlen, seed);
  }

  @Override
  public Wire wire() {
    return target.wire();
  }

  @Override
  public Optional<String> keyOf(String room) {
    return target.publishing().streamOf(room);
  }

  @Override
  public Optional<String> destinationOf(String room) {
    Publishing publishing = target.publishing();
    return publishing
        .to()
        .filter(key -> publishing.usesRedis())
        .map(key -> key.fill(Map.of(Words.ROOM, room)));
  }

  @Override
  public String field() {
    return target.publishing().field();
  }

  @Override
  public boolean sharesRedis() {
    return target.sharesRedis();
  }

  @Override
  public Secrets secrets(String redisUrl) {
    return target.secrets(redisUrl);
  }
}
