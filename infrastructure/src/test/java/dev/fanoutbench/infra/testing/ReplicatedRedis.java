package dev.fanoutbench.infra.testing;

import dev.fanoutbench.infra.network.TcpProxy;
import dev.fanoutbench.infra.redis.RedisServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;

/** A primary and its replica behind one address, as managed services offer them. */
public final class ReplicatedRedis implements AutoCloseable {
  /** An ACL user with the rights documented at the first release, which exclude INFO and ROLE. */
  private static final String USER =
      "fanout on >secret ~ws:* &ws:* +@stream +@pubsub +@connection +eval +exists +set"
          + " +cluster|slots";

  public final TestRedis first;
  public final TestRedis second;
  private final TcpProxy address;
  private final ServerSocket silentMaster =
      new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  public ReplicatedRedis(Map<String, String> moreSettings) throws Exception {
    Map<String, String> settings = new HashMap<>(moreSettings);
    settings.put("user", USER);
    settings.put("repl-ping-replica-period", "1");
    first = TestRedis.start(settings);
    settings.put("replicaof", "127.0.0.1 " + port(first));
    second = TestRedis.start(settings);
    address = new TcpProxy("127.0.0.1", port(first));
  }

  public String url() {
    return "redis://fanout:secret@127.0.0.1:" + address.port();
  }

  /** Sends new connections to the promoted replica. Old ones stay on a disconnected replica. */
  public void failOver() {
    promoteSecond();
    moveAddress();
    demoteFirst(false);
  }

  public void promoteSecond() {
    awaitReplication(first.server(), second.server());
    second.call("REPLICAOF", "NO", "ONE");
  }

  /** Returns once the replica holds all that its master held at the call. */
  public static void awaitReplication(RedisServer master, RedisServer replica) {
    long offset = Long.parseLong(master.info("master_repl_offset"));
    TestWaits.eventually()
        .until(
            () ->
                replica.info("master_link_status").equals("up")
                    && Long.parseLong(replica.info("slave_repl_offset")) >= offset);
  }

  public void moveAddress() {
    address.redirect(port(second));
  }

  public void demoteFirst(boolean followsSecond) {
    first.call(
        "REPLICAOF", "127.0.0.1", followsSecond ? port(second) : silentMaster.getLocalPort());
  }

  @Override
  public void close() throws IOException {
    address.close();
    first.close();
    second.close();
    silentMaster.close();
  }

  private static int port(TestRedis redis) {
    return redis.server().address().port();
  }
}
