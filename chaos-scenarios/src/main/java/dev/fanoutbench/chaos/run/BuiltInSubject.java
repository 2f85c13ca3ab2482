package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.impl.api.Strategy;
import dev.fanoutbench.impl.strategy.Keys;
import dev.fanoutbench.testbed.fleet.Build;
import dev.fanoutbench.testbed.fleet.BuiltInHosting;
import dev.fanoutbench.testbed.fleet.NodeSettings;
import dev.fanoutbench.testbed.fleet.RoomHosting;
import dev.fanoutbench.testbed.load.Publishers;
import dev.fanoutbench.testbed.load.Publishing;
import dev.fanoutbench.testbed.load.RedisPublishers;
import dev.fanoutbench.testbed.load.SocketPublishers;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.network.Network;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.protocol.Secrets;
import dev.fanoutbench.testbed.protocol.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This program's own nodes and publishers. */
record BuiltInSubject(Build build, NodeSettings settings, LoadSection.Via via) implements Subject {
  @Override
  public RoomHosting hosting(Workspace workspace, Network network, Path logs) {
    return new BuiltInHosting(build, workspace, network, settings, logs);
  }

  @Override
  public Publishers publishers(Venue venue, String redisUrl, long seed)
      throws IOException, InterruptedException {
    if (via == LoadSection.Via.SOCKET) {
      return new SocketPublishers(venue, Publishing.BUILT_IN, seed);
    }
    List<NodeSettings> ways = new ArrayList<>(List.of(settings));
    if (via == LoadSection.Via.DUAL) {
      ways.add(
          settings.withStrategy(
              settings.usesStream(venue.rooms().get(0)) ? Strategy.PUBSUB : Strategy.STREAMS));
    }

    return new RedisPublishers(venue, ways.stream().map(way -> way.backplane(redisUrl)).toList());
  }

  @Override
  public Wire wire() {
    return Wire.BUILT_IN;
  }

  @Override
  public Optional<String> keyOf(String room) {
    return Optional.of(Keys.room(room));
  }

  @Override
  public Optional<String> destinationOf(String room) {
    return keyOf(room);
  }

  @Override
  public String field() {
    return Keys.DATA;
  }

  @Override
  public boolean sharesRedis() {
    return true;
  }

  /** The node keeps Redis's password to itself. */
  @Override
  public Secrets secrets(String redisUrl) {
    return Secrets.NONE;
  }
}
