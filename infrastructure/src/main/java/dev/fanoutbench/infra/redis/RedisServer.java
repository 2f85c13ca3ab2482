package dev.fanoutbench.infra.redis;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.infra.Polling;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.CpuAffinity;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.redis.ServerAccess;
import dev.fanoutbench.redis.ServerAddress;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One Redis process on a loopback port, with a folder that survives its restarts. */
public final class RedisServer implements AutoCloseable {
  private static final String HOST = "127.0.0.1";
  private static final Duration SYNC_TIMEOUT = Duration.ofSeconds(30);

  static final Map<String, String> DATA_DEFAULTS =
      Map.of(
          "save", "\"\"",
          "appendonly", "no",
          "maxmemory", "512mb",
          "maxmemory-policy", "noeviction",
          "repl-diskless-sync-delay", "0");

  private final String name;
  private final ServerSpec spec;
  private final ServerAddress address;
  private final List<String> command;
  private final RedisAdmin admin;
  private volatile @Nullable ChildProcess child;

  private RedisServer(String name, ServerSpec spec, List<String> config, List<String> flags)
      throws IOException {
    this.name = name;
    this.spec = spec;
    this.address = new ServerAddress(HOST, FreePorts.next());
    Path folder = spec.workspace().newFolder(name);
    List<String> lines = new ArrayList<>(config);
    lines.addAll(List.of("bind " + HOST, "port " + address.port(), "dir \"" + folder + "\""));
    Path file = Files.write(folder.resolve("redis.conf"), lines);
    this.command =
        Stream.concat(Stream.of(spec.binary().toString(), file.toString()), flags.stream())
            .toList();
    this.admin =
        new RedisAdmin(
            address, new ServerAccess(null, spec.settings().get("requirepass"), 0, null));
  }

  /** Starts a server that holds data. Unless the settings say otherwise, it saves nothing. */
  public static RedisServer start(String name, ServerSpec spec)
      throws IOException, InterruptedException {
    List<String> config = new ArrayList<>();
    spec.withDefaults(DATA_DEFAULTS)
        .settings()
        .forEach((key, value) -> config.add(key + " " + value));
    return new RedisServer(name, spec, config, List.of()).started();
  }

  /** Starts a replica, and returns when it has synced. */
  public static RedisServer startReplica(String name, ServerSpec spec, ServerAddress master)
      throws IOException, InterruptedException {
    RedisServer replica =
        start(name, spec.withDefaults(Map.of("replicaof", master.host() + " " + master.port())));
    replica.awaitSync();
    return replica;
  }

  /** Starts a sentinel with these lines of sentinel.conf. */
  public static RedisServer startSentinel(String name, ServerSpec spec, List<String> config)
      throws IOException, InterruptedException {
    ServerSpec plain = new ServerSpec(spec.workspace(), spec.binary(), spec.logs(), Map.of());
    return new RedisServer(name, plain, config, List.of("--sentinel")).started();
  }

  public String name() {
    return name;
  }

  public ServerAddress address() {
    return address;
  }

  public ChildProcess process() {
    return requireNonNull(child);
  }

  public Reply call(Object... arguments) {
    return admin.call(arguments);
  }

  /** Returns one field of INFO; empty if the server does not answer or lacks the field. */
  public String info(String field) {
    return RedisAdmin.fields(call("INFO")).getOrDefault(field, "");
  }

  /** Waits until this master counts that many replicas as online, which WAIT requires. */
  public void awaitReplicas(int count) throws SetupException, InterruptedException {
    Polling.require(
        SYNC_TIMEOUT,
        "the replicas of " + name + " to be online",
        () -> call("INFO", "replication").text().split("state=online", -1).length > count);
  }

  /** Stops or resumes replication, by wrong credentials, so that all else still reaches it. */
  public void setReplicating(boolean on) {
    String password = on ? spec.settings().getOrDefault("masterauth", "") : "wrong";
    call("CONFIG", "SET", "masteruser", on ? "" : "nobody", "masterauth", password).check();
    if (!on) {
      call("CLIENT", "KILL", "TYPE", "master").check();
    }
  }

  /** Kills the server with SIGKILL. */
  public void kill() {
    process().kill();
  }

  /** Starts the server again, on the same port and with whatever it had saved. */
  public void restart() throws IOException, InterruptedException {
    launch(command);
  }

  /** Starts the server again, as a replica from its first moment. */
  void restartAsReplicaOf(ServerAddress master) throws IOException, InterruptedException {
    List<String> flags = List.of("--replicaof", master.host(), Integer.toString(master.port()));
    launch(Stream.concat(command.stream(), flags.stream()).toList());
  }

  /** Waits until this replica has its master's data and follows its writes. */
  void awaitSync() throws SetupException, InterruptedException {
    Polling.require(SYNC_TIMEOUT, name + " to sync", () -> info("master_link_status").equals("up"));
  }

  private void launch(List<String> command) throws IOException, InterruptedException {
    ProcessWorkspace workspace = spec.workspace();
    child =
        workspace.start(
            name,
            workspace.cores().command(CpuAffinity.Role.REDIS, command),
            Map.of(),
            spec.logs().resolve(name + ".log"));
    process().awaitReady(() -> call("PING").succeeded());
  }

  @Override
  public void close() {
    if (child != null) {
      kill();
    }
    admin.close();
  }

  private RedisServer started() throws IOException, InterruptedException {
    try {
      restart();
      return this;
    } catch (IOException | InterruptedException e) {
      close();
      throw e;
    }
  }
}
