package dev.fanoutbench.testbed.shard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.fanoutbench.testbed.load.Endpoint;
import dev.fanoutbench.testbed.protocol.Words;
import dev.fanoutbench.testbed.targets.Target;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A live node, as the conductor describes it. A shard takes the URL from its own target file.
 *
 * @param host none if the shard is to look the URL's own host up
 * @param freshRooms those in which it honours no cursor
 */
record Place(
    String name,
    @Nullable String host,
    int port,
    Map<String, String> words,
    Set<String> freshRooms) {
  static Place of(Endpoint node, List<String> rooms, Optional<Target> target) {
    InetSocketAddress address = node.address();
    if (target.map(Target::nodes).orElse(null) instanceof Target.Running running) {
      return new Place(
          node.name(),
          running.remote() ? null : address.getHostString(),
          address.getPort(),
          Map.of(Words.NODE, requireNonNull(node.words().get(Words.NODE))),
          Set.of());
    }
    return new Place(
        node.name(),
        address.getHostString(),
        address.getPort(),
        node.words(),
        rooms.stream().filter(node.resumes().negate()).collect(toSet()));
  }

  Endpoint endpoint(Optional<Target> target) {
    Target.Nodes nodes = target.map(Target::nodes).orElse(null);
    if (nodes instanceof Target.Running running) {
      Endpoint own = running.endpoint(Integer.parseInt(requireNonNull(words.get(Words.NODE))));
      return host == null ? own : own.at(address());
    }
    Predicate<String> resumes = room -> !freshRooms.contains(room);
    return nodes instanceof Target.Started started
        ? new Endpoint(name, address(), started.subscribe(), words, resumes)
        : new Endpoint(name, address(), resumes);
  }

  private InetSocketAddress address() {
    return new InetSocketAddress(requireNonNull(host), port);
  }
}
