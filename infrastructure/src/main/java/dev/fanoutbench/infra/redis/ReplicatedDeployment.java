package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.network.FaultyLink;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A master with replicas that never take over. */
public record ReplicatedDeployment(List<RedisServer> servers, Optional<FaultyLink> replicaLink)
    implements RedisDeployment {
  public static ReplicatedDeployment start(ServerSpec spec, ReplicationSpec replication)
      throws IOException, InterruptedException {
    RedisServer master = RedisServer.start("redis-1", spec);
    Optional<FaultyLink> link = Optional.empty();
    if (!replication.roundTrip().isZero()) {
      link = Optional.of(new FaultyLink(master.address().host(), master.address().port()));
      link.get().impose(clear -> clear.withDelay(replication.roundTrip().dividedBy(2)));
    }
    List<RedisServer> servers = new ArrayList<>(List.of(master));
    var started = new ReplicatedDeployment(servers, link);
    try {
      while (servers.size() <= Math.max(1, replication.replicas())) {
        String name = "redis-" + (servers.size() + 1);
        servers.add(RedisServer.startReplica(name, spec, started.leadReplicasTo(master)));
      }
      master.awaitReplicas(servers.size() - 1);
    } catch (IOException | InterruptedException e) {
      started.close();
      throw e;
    }
    return started;
  }

  @Override
  public String url() {
    return "redis://" + servers.get(0).address();
  }

  @Override
  public List<RedisServer> replicasOf(RedisServer master) {
    return servers.stream().filter(each -> each.info("role").equals("slave")).toList();
  }

  @Override
  public void close() {
    RedisDeployment.super.close();
    replicaLink.ifPresent(FaultyLink::close);
  }

  /** Returns the address at which replicas reach this master from now on. */
  ServerAddress leadReplicasTo(RedisServer master) {
    ServerAddress direct = master.address();
    replicaLink.ifPresent(link -> link.redirect(direct.port()));
    return replicaLink.map(link -> new ServerAddress(direct.host(), link.port())).orElse(direct);
  }
}
