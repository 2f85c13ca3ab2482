package dev.fanoutbench.infra.redis;

import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.redis.RedisUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where each run's Redis comes from. */
public sealed interface RedisSource {
  String DEFAULT_IMAGE = "redis:8";

  RedisDeployment start(DeploymentSpec deployment, ProcessWorkspace workspace, Path logs)
      throws IOException, InterruptedException;

  /** Reads {@code --redis}: a URL, {@code docker:IMAGE}, or a server program. */
  static RedisSource parse(String text) throws SetupException {
    if (text.contains("://")) {
      return new Url(text);
    }
    if (text.startsWith("docker:")) {
      return new Image(text.substring("docker:".length()));
    }
    return Optional.of(Path.of(text))
        .filter(Executables::isProgram)
        .or(() -> text.contains("/") ? Optional.empty() : Executables.onPath(text))
        .map(path -> new Binary(path.toAbsolutePath()))
        .orElseThrow(
            () ->
                new SetupException(
                    "--redis takes a redis:// URL, docker:IMAGE or a server program, and \""
                        + text.replaceFirst(".*@", "***@")
                        + "\" is none of these"));
  }

  /** Returns the source that {@code --redis} names or, if it is null, one from {@link #find}. */
  static RedisSource choose(
      @Nullable String text, ProcessWorkspace workspace, Consumer<String> notice)
      throws IOException {
    return text == null ? find(workspace, notice) : parse(text);
  }

  /** Finds or installs a server program, and falls back on the default container image. */
  static RedisSource find(ProcessWorkspace workspace, Consumer<String> notice) throws IOException {
    Optional<Path> binary = RedisBinaryResolver.obtain(workspace, notice);
    if (binary.isPresent()) {
      return new Binary(binary.get().toAbsolutePath());
    }
    if (!ContainerDeployment.isEngineAvailable()) {
      throw new SetupException(RedisBinaryResolver.WHAT_TO_INSTALL);
    }
    notice.accept("No Redis on PATH: running the image " + DEFAULT_IMAGE);
    return new Image(DEFAULT_IMAGE);
  }

  /** No Redis at all, for servers that use none. */
  record None() implements RedisSource {
    @Override
    public RedisDeployment start(DeploymentSpec deployment, ProcessWorkspace workspace, Path logs) {
      return RedisDeployment.NONE;
    }
  }

  /** A server program, from which any topology can be started. */
  record Binary(Path path) implements RedisSource {
    @Override
    public RedisDeployment start(DeploymentSpec deployment, ProcessWorkspace workspace, Path logs)
        throws IOException, InterruptedException {
      ServerSpec spec = new ServerSpec(workspace, path, logs, deployment.settings());
      ReplicationSpec replication = deployment.replication();
      return switch (deployment.topology()) {
        case STANDALONE ->
            replication.replicas() == 0
                ? StandaloneDeployment.start(spec)
                : ReplicatedDeployment.start(spec, replication);
        case SENTINEL -> SentinelDeployment.start(spec, replication);
        case CLUSTER -> ClusterDeployment.start(spec, replication);
        case ENDPOINT -> EndpointDeployment.start(spec, replication);
      };
    }
  }

  /** A container image, of which each run starts one server. */
  record Image(String name) implements RedisSource {
    @Override
    public RedisDeployment start(DeploymentSpec deployment, ProcessWorkspace workspace, Path logs)
        throws IOException {
      return ContainerDeployment.start(name, deployment.settings(), logs);
    }
  }

  /** An existing Redis, which the harness never kills, flushes or reconfigures. */
  record Url(String text) implements RedisSource {
    public Url {
      var unused = RedisUrl.parse(text);
    }

    @Override
    public RedisDeployment start(DeploymentSpec deployment, ProcessWorkspace workspace, Path logs) {
      return () -> text;
    }

    @Override
    public String toString() {
      return RedisUrl.parse(text).toString();
    }
  }
}
