package dev.fanoutbench.testbed.network;

import dev.fanoutbench.impl.redis.Address;
import dev.fanoutbench.impl.redis.RedisUrl;
import dev.fanoutbench.testbed.process.Ports;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/** The links of one run. A proxy is in the path only on the hops that need one. Thread-safe. */
public final class Network implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  /** The node number of a link that belongs to no node. */
  private static final int PUBLISHER = 0;

  private record Place(Hop hop, int node) {}

  private final Set<Hop> proxied;
  private final String redisUrl;
  private final Duration redisRoundTrip;
  private final Map<Place, Link> links = new LinkedHashMap<>();

  /** {@code redisRoundTrip} is added on the proxied hops to Redis, for the whole run. */
  public Network(Set<Hop> proxied, String redisUrl, Duration redisRoundTrip) {
    this.proxied = proxied;
    this.redisUrl = redisUrl;
    this.redisRoundTrip = redisRoundTrip;
  }

  /** Where clients find a node that listens at its own address. */
  public InetSocketAddress addressOf(int node, InetSocketAddress own) throws IOException {
    if (!proxied.contains(Hop.CLIENT_NODE)) {
      return own;
    }
    Address server = new Address(own.getHostString(), own.getPort());
    return Ports.address(open(new Place(Hop.CLIENT_NODE, node), server).port());
  }

  /** Past every proxy. */
  public String directRedisUrl() {
    return redisUrl;
  }

  public String redisUrlOfNode(int node) throws IOException {
    return redisUrl(new Place(Hop.NODE_REDIS, node));
  }

  public String redisUrlOfPublishers() throws IOException {
    return redisUrl(new Place(Hop.PUBLISHER_REDIS, PUBLISHER));
  }

  /** The links on a hop, of the chosen nodes. The publishers' link belongs to any choice. */
  public synchronized List<Link> links(Hop hop, IntPredicate nodes) {
    return links.entrySet().stream()
        .filter(each -> each.getKey().hop == hop)
        .filter(each -> hop == Hop.PUBLISHER_REDIS || nodes.test(each.getKey().node))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  public synchronized void close() {
    links.values().forEach(Link::close);
  }

  private String redisUrl(Place place) throws IOException {
    if (!proxied.contains(place.hop)) {
      return redisUrl;
    }
    Link link = open(place, RedisUrl.parse(redisUrl).seeds().get(0));
    link.impose(conditions -> conditions.withDelay(redisRoundTrip.dividedBy(2)));
    return redisUrl.replaceFirst("(://(?:.*@)?)[^/?#]*", "$1" + LOOPBACK + ":" + link.port());
  }

  private synchronized Link open(Place place, Address server) throws IOException {
    Link link = new Link(server.host(), server.port());
    links.put(place, link);
    return link;
  }
}
