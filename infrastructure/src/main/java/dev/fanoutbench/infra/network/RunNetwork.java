package dev.fanoutbench.infra.network;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.redis.RedisUrl;
import dev.fanoutbench.redis.ServerAddress;
import io.netty.channel.ChannelPipeline;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** The links of one run. A proxy is in the path only on the hops that need one. Thread-safe. */
public final class RunNetwork implements AutoCloseable {
  private static final String LOOPBACK = "127.0.0.1";

  /** The node number that stands for the publishers' link, which belongs to no node. */
  private static final int PUBLISHER = 0;

  private record LinkKey(NetworkHop hop, int node) {}

  private final Set<NetworkHop> proxied;
  private final String redisUrl;
  private final List<ServerAddress> announced;
  private final Duration redisRoundTrip;
  private final ClientEdge edge;
  private final Map<LinkKey, FaultyLink> links = new LinkedHashMap<>();

  /**
   * Creates the network, which opens its proxies as they are asked for.
   *
   * @param announced the servers that clients of Redis may be sent to; empty if the URL has one
   *     address, and it is the only one
   * @param redisRoundTrip added on the proxied hops to Redis, for the whole run
   */
  public RunNetwork(
      Set<NetworkHop> proxied,
      String redisUrl,
      List<ServerAddress> announced,
      Duration redisRoundTrip,
      ClientEdge edge) {
    this.proxied = proxied;
    this.redisUrl = redisUrl;
    this.announced = announced;
    this.redisRoundTrip = redisRoundTrip;
    this.edge = edge;
  }

  /** Returns a network without any proxy. */
  public static RunNetwork direct(String redisUrl) {
    return new RunNetwork(Set.of(), redisUrl, List.of(), Duration.ZERO, ClientEdge.plain());
  }

  public ClientEdge edge() {
    return edge;
  }

  /** Returns the address at which clients reach a node: a new proxy's, if the hop has proxies. */
  public InetSocketAddress addressOf(int node, InetSocketAddress nodeAddress) throws IOException {
    if (!proxied.contains(NetworkHop.CLIENT_NODE)) {
      return nodeAddress;
    }
    ServerAddress server = new ServerAddress(nodeAddress.getHostString(), nodeAddress.getPort());
    return FreePorts.address(
        open(new LinkKey(NetworkHop.CLIENT_NODE, node), List.of(server), edge).port());
  }

  /** Returns the Redis URL that bypasses every proxy. */
  public String directRedisUrl() {
    return redisUrl;
  }

  public String redisUrlOfNode(int node) throws IOException {
    return redisUrl(new LinkKey(NetworkHop.NODE_REDIS, node));
  }

  public String redisUrlOfPublishers() throws IOException {
    return redisUrl(new LinkKey(NetworkHop.PUBLISHER_REDIS, PUBLISHER));
  }

  /** Returns the chosen nodes' links on a hop. The publishers' link matches any choice. */
  public synchronized List<FaultyLink> links(NetworkHop hop, IntPredicate nodes) {
    return links.entrySet().stream()
        .filter(each -> each.getKey().hop == hop)
        .filter(each -> hop == NetworkHop.PUBLISHER_REDIS || nodes.test(each.getKey().node))
        .map(Map.Entry::getValue)
        .toList();
  }

  @Override
  public synchronized void close() {
    links.values().forEach(FaultyLink::close);
  }

  private String redisUrl(LinkKey key) throws IOException {
    if (!proxied.contains(key.hop)) {
      return redisUrl;
    }
    List<ServerAddress> seeds = RedisUrl.parse(redisUrl).seeds();
    Map<Integer, Integer> proxyPorts = new ConcurrentHashMap<>();
    FaultyLink link =
        announced.isEmpty()
            ? open(key, seeds, ProxyHandlers.NONE)
            : open(key, announced, rewriting(proxyPorts));
    announced.forEach(server -> proxyPorts.put(server.port(), link.portTo(server)));
    link.impose(conditions -> conditions.withDelay(redisRoundTrip.dividedBy(2)));
    String addresses =
        seeds.stream().map(seed -> LOOPBACK + ":" + link.portTo(seed)).collect(joining(","));
    return redisUrl.replaceFirst("(://(?:.*@)?)[^/?#]*", "$1" + addresses);
  }

  private static ProxyHandlers rewriting(Map<Integer, Integer> proxyPorts) {
    return new ProxyHandlers() {
      @Override
      public void addToServerSide(ChannelPipeline pipeline) {
        pipeline.addLast(new AddressRewriter(proxyPorts));
      }
    };
  }

  private synchronized FaultyLink open(
      LinkKey key, List<ServerAddress> servers, ProxyHandlers handlers) throws IOException {
    FaultyLink link = new FaultyLink(servers, handlers);
    links.put(key, link);
    return link;
  }
}
