package dev.fanoutbench.infra.testing;

import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisAdmin;
import dev.fanoutbench.infra.redis.RedisBinaryResolver;
import dev.fanoutbench.infra.redis.RedisServer;
import dev.fanoutbench.infra.redis.ServerSpec;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import dev.fanoutbench.redis.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A real Redis for tests. Its processes end with it, and at the latest with this JVM. */
public final class TestRedis implements AutoCloseable {
  private static ProcessWorkspace workspace;
  private static Path defaultBinary;
  private static TestRedis shared;

  private final StandaloneDeployment deployment;

  private TestRedis(StandaloneDeployment deployment) {
    this.deployment = deployment;
  }

  /**
   * Returns the server shared by all tests that use only their own rooms. It has a replica. Do not
   * close it.
   */
  public static synchronized TestRedis shared() throws IOException, InterruptedException {
    if (shared == null) {
      shared = start(Map.of());
      shared.startReplica();
    }
    return shared;
  }

  /** Starts a private server, which the caller may kill, with these redis.conf settings. */
  public static TestRedis start(Map<String, String> settings)
      throws IOException, InterruptedException {
    return start(spec(settings));
  }

  public static TestRedis start(ServerSpec spec) throws IOException, InterruptedException {
    return new TestRedis(StandaloneDeployment.start(spec));
  }

  public static synchronized ServerSpec spec(Map<String, String> settings) throws IOException {
    if (defaultBinary == null) {
      defaultBinary =
          RedisBinaryResolver.obtain(workspace(), System.err::println)
              .orElseThrow(() -> new IOException("install redis-server or valkey-server"));
    }
    return spec(defaultBinary, settings);
  }

  public static ServerSpec spec(Path binary, Map<String, String> settings) throws IOException {
    return new ServerSpec(workspace(), binary, workspace().newFolder("logs"), settings);
  }

  public static synchronized ProcessWorkspace workspace() throws IOException {
    if (workspace == null) {
      workspace = new ProcessWorkspace();
    }
    return workspace;
  }

  /** Starts another replica of this server, and returns it once WAIT counts it. */
  public RedisServer startReplica() throws IOException, InterruptedException {
    int before = Integer.parseInt(server().info("connected_slaves"));
    String password = server().call("CONFIG", "GET", "requirepass").at(1).text();
    ServerSpec spec = spec(password.isEmpty() ? Map.of() : Map.of("masterauth", password));
    RedisServer replica = RedisServer.startReplica("replica", spec, server().address());
    server().awaitReplicas(before + 1);
    return replica;
  }

  public String url() {
    return deployment.url();
  }

  public RedisServer server() {
    return deployment.server();
  }

  /** Runs a command that must succeed. */
  public Reply call(Object... words) {
    Reply reply = server().call(words);
    reply.check();
    return reply;
  }

  /** Adds an entry with a plain XADD, and returns its ID. */
  public String add(String room, Object text) {
    return call("XADD", key(room), "*", "data", text).text();
  }

  /** Publishes with the plain command that the strategy listens to. */
  public void publish(Enum<?> strategy, String room, Object text) {
    switch (strategy.name()) {
      case "PUBSUB" -> call("PUBLISH", key(room), text);
      case "PUBSUB_SHARDED" -> call("SPUBLISH", key(room), text);
      default -> add(room, text);
    }
  }

  /** The texts in a room's stream, oldest first. */
  public List<String> texts(String room) {
    return call("XRANGE", key(room), "-", "+").list().stream()
        .map(entry -> entry.at(1).field("data"))
        .filter(data -> !data.isNil())
        .map(Reply::text)
        .toList();
  }

  public List<String> groups(String room) {
    return names(call("XINFO", "GROUPS", key(room)));
  }

  public List<String> consumers(String room, String group) {
    return names(call("XINFO", "CONSUMERS", key(room), group));
  }

  /** Returns how often a command has run, given its name in lower case. */
  public long calls(String command) {
    String stats = RedisAdmin.fields(call("INFO", "commandstats")).get("cmdstat_" + command);
    return stats == null ? 0 : Long.parseLong(stats.replaceAll("calls=(\\d+),usec=.*", "$1"));
  }

  /** Returns the number of connections, without the one that runs INFO. */
  public long connections() {
    return Long.parseLong(server().info("connected_clients")) - 1;
  }

  /** Kills the server with SIGKILL, and restarts it from its saved data. */
  public void crashAndRestart() throws IOException, InterruptedException {
    server().kill();
    server().restart();
  }

  public long pending(String room, String group) {
    return call("XPENDING", key(room), group).at(0).number();
  }

  @Override
  public void close() {
    deployment.close();
  }

  /** The documented key and channel of a room. */
  private static String key(String room) {
    return "ws:room:" + room;
  }

  private static List<String> names(Reply infos) {
    return infos.list().stream().map(info -> info.field("name").text()).toList();
  }
}
