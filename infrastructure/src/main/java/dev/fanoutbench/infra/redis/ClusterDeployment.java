package dev.fanoutbench.infra.redis;

import static java.util.stream.Collectors.joining;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** A Redis Cluster of three masters, each with the same number of replicas. */
public record ClusterDeployment(List<RedisServer> servers) implements RedisDeployment {
  private static final int MASTERS = 3;
  private static final int SLOTS = 16_384;
  private static final Duration DEFAULT_NODE_TIMEOUT = Duration.ofSeconds(1);
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  public static ClusterDeployment start(ServerSpec spec, boolean withReplicas)
      throws IOException, InterruptedException {
    return start(spec, ReplicationSpec.of(withReplicas ? 1 : 0));
  }

  public static ClusterDeployment start(ServerSpec spec, ReplicationSpec replication)
      throws IOException, InterruptedException {
    Duration nodeTimeout = replication.failoverTime().orElse(DEFAULT_NODE_TIMEOUT);
    List<RedisServer> servers = new ArrayList<>();
    List<Integer> busPorts = new ArrayList<>();
    for (int i = 0; i < MASTERS * (1 + replication.replicas()); i++) {
      busPorts.add(FreePorts.next());
      Map<String, String> settings =
          Map.of(
              "cluster-enabled", "yes",
              "cluster-port", busPorts.get(i).toString(),
              "cluster-node-timeout", Long.toString(nodeTimeout.toMillis()),
              "cluster-require-full-coverage", "no",
              "cluster-replica-validity-factor", "0",
              "cluster-allow-replica-migration", "no",
              "repl-ping-replica-period", "1");
      RedisServer server = RedisServer.start("redis-" + (i + 1), spec.withDefaults(settings));
      server.call("CLUSTER", "SET-CONFIG-EPOCH", i + 1).check();
      if (i < MASTERS) {
        server
            .call("CLUSTER", "ADDSLOTSRANGE", i * SLOTS / MASTERS, (i + 1) * SLOTS / MASTERS - 1)
            .check();
      }
      for (int j = 0; j < i; j++) {
        ServerAddress known = servers.get(j).address();
        server.call("CLUSTER", "MEET", known.host(), known.port(), busPorts.get(j)).check();
      }
      servers.add(server);
    }
    ClusterDeployment cluster = new ClusterDeployment(List.copyOf(servers));
    cluster.awaitAgreement(MASTERS);
    for (int i = MASTERS; i < servers.size(); i++) {
      RedisServer replica = servers.get(i);
      String master = id(servers.get(i % MASTERS));
      Polling.require(
          TIMEOUT,
          "a replica to find its master",
          () -> replica.call("CLUSTER", "REPLICATE", master).succeeded());
    }
    cluster.awaitAgreement(servers.size());
    for (RedisServer master : servers.subList(0, MASTERS)) {
      master.awaitReplicas(replication.replicas());
    }
    return cluster;
  }

  @Override
  public String url() {
    return "redis://"
        + servers.stream().map(each -> each.address().toString()).collect(joining(","));
  }

  @Override
  public List<ServerAddress> announced() {
    return servers.stream().map(RedisServer::address).toList();
  }

  /** A member that has lost its slots becomes a replica of their new master by itself. */
  @Override
  public void rejoin(RedisServer old, RedisServer master) throws IOException, InterruptedException {
    old.restart();
    old.awaitSync();
  }

  @Override
  public RedisServer masterOf(String key) {
    return ownerOf(key);
  }

  public RedisServer ownerOf(String key) {
    RedisServer anyMaster = masters().get(0);
    long slot = anyMaster.call("CLUSTER", "KEYSLOT", key).number();
    long port =
        anyMaster.call("CLUSTER", "SLOTS").list().stream()
            .filter(range -> range.at(0).number() <= slot && slot <= range.at(1).number())
            .map(range -> range.at(2).at(1).number())
            .findFirst()
            .orElseThrow();
    return servers.stream().filter(each -> each.address().port() == port).findFirst().orElseThrow();
  }

  /** Moves a key's slot to the next master, in the steps that redis-cli takes. */
  public void migrateSlotOf(String key) throws IOException, InterruptedException {
    List<RedisServer> masters = masters();
    RedisServer from = ownerOf(key);
    RedisServer to = masters.get((masters.indexOf(from) + 1) % masters.size());
    long slot = from.call("CLUSTER", "KEYSLOT", key).number();
    to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", id(from)).check();
    from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", id(to)).check();
    Polling.require(
        TIMEOUT, "the keys of slot " + slot + " to move", () -> !moveKeys(slot, from, to));
    to.call("CLUSTER", "SETSLOT", slot, "NODE", id(to)).check();
    for (RedisServer master : masters) {
      master.call("CLUSTER", "SETSLOT", slot, "NODE", id(to)).check();
    }
  }

  /** Kills the master of a key, and returns when its replica has taken over. */
  public void failOver(String key) throws IOException, InterruptedException {
    RedisServer master = ownerOf(key);
    RedisServer replica =
        replicaOf(master).orElseThrow(() -> new SetupException(master.name() + " has no replica"));
    master.kill();
    Polling.require(TIMEOUT, "a replica to be promoted", () -> ownerOf(key).equals(replica));
  }

  private static boolean moveKeys(long slot, RedisServer from, RedisServer to) {
    List<String> keys = from.call("CLUSTER", "GETKEYSINSLOT", slot, 1000).texts();
    if (!keys.isEmpty()) {
      from.call("MIGRATE", to.address().host(), to.address().port(), "", 0, 5000, "KEYS", keys)
          .check();
    }
    return !keys.isEmpty();
  }

  /** Waits until every server is up and sees {@code serving} masters and replicas with slots. */
  private void awaitAgreement(int serving) throws IOException, InterruptedException {
    Predicate<RedisServer> agrees =
        server ->
            "ok".equals(RedisAdmin.fields(server.call("CLUSTER", "INFO")).get("cluster_state"))
                && serving
                    == server.call("CLUSTER", "SLOTS").list().stream()
                        .mapToInt(range -> range.list().size() - 2)
                        .sum();
    Polling.require(TIMEOUT, "the cluster to form", () -> servers.stream().allMatch(agrees));
  }

  private static String id(RedisServer server) {
    return server.call("CLUSTER", "MYID").text();
  }
}
