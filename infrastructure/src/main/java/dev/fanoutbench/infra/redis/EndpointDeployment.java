package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/**
 * A master and its replicas behind one address, which a failover moves to the most advanced
 * replica. The old master is killed, or else it holds its clients' writes back until it is demoted,
 * and keeps their connections.
 */
public final class EndpointDeployment implements RedisDeployment {
  private final ReplicatedDeployment set;
  private final ReplicationSpec replication;
  private final TcpProxy address;
  private volatile RedisServer master;

  private EndpointDeployment(ReplicatedDeployment set, ReplicationSpec replication)
      throws IOException {
    this.set = set;
    this.replication = replication;
    this.master = set.servers().get(0);
    this.address = new TcpProxy(master.address().host(), master.address().port());
  }

  public static EndpointDeployment start(ServerSpec spec, ReplicationSpec replication)
      throws IOException, InterruptedException {
    return new EndpointDeployment(ReplicatedDeployment.start(spec, replication), replication);
  }

  @Override
  public String url() {
    return "redis://" + new ServerAddress(master.address().host(), address.port());
  }

  @Override
  public List<RedisServer> servers() {
    return set.servers();
  }

  @Override
  public RedisServer masterOf(String key) {
    return master;
  }

  @Override
  public List<RedisServer> replicasOf(RedisServer of) {
    return set.replicasOf(of);
  }

  @Override
  public void stopMaster(RedisServer old) {
    if (replication.keepsOldConnections()) {
      old.call("CLIENT", "PAUSE", PROMOTION_TIMEOUT.toMillis(), "WRITE").check();
    } else {
      old.kill();
    }
  }

  @Override
  public RedisServer awaitPromotion(List<RedisServer> replicas, String key)
      throws InterruptedException {
    Thread.sleep(
        replication.failoverTime().orElse(ReplicationSpec.DEFAULT_FAILOVER_TIME).toMillis());
    RedisServer old = master;
    RedisServer promoted =
        Collections.max(
            replicas,
            Comparator.comparingLong(each -> Long.parseLong(each.info("slave_repl_offset"))));
    promoted.call("REPLICAOF", "NO", "ONE").check();
    master = promoted;
    address.redirect(promoted.address().port());
    ServerAddress source = set.leadReplicasTo(promoted);
    for (RedisServer replica : replicas) {
      if (!replica.equals(promoted)) {
        replica.call("REPLICAOF", source.host(), source.port()).check();
        replica.call("CLIENT", "KILL", "TYPE", "master").check();
      }
    }
    if (replication.keepsOldConnections()) {
      old.setReplicating(false);
      old.call("REPLICAOF", source.host(), source.port()).check();
      old.call("CLIENT", "UNPAUSE").check();
    }
    return promoted;
  }

  @Override
  public void rejoin(RedisServer old, RedisServer successor)
      throws IOException, InterruptedException {
    if (replication.keepsOldConnections()) {
      old.setReplicating(true);
    } else {
      old.restartAsReplicaOf(set.leadReplicasTo(successor));
    }
    old.awaitSync();
  }

  @Override
  public void close() {
    address.close();
    set.close();
  }
}
