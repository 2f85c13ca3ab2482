package dev.fanoutbench.infra.redis;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.support.Failures;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.utility.DockerImageName;

/** One Redis server in a container. Testcontainers' reaper removes it if the harness is killed. */
final class ContainerDeployment implements RedisDeployment {
  private static final String LOOPBACK = "127.0.0.1";
  private static final int REDIS_PORT = 6379;
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  private final GenericContainer<?> container;
  private final Path log;

  private ContainerDeployment(GenericContainer<?> container, Path log) {
    this.container = container;
    this.log = log;
  }

  /** Whether a container engine answers. The check starts Ryuk, the reaper, which may fail. */
  static boolean isEngineAvailable() throws SetupException {
    try {
      return DockerClientFactory.instance().isDockerAvailable();
    } catch (RuntimeException e) {
      throw new SetupException(
          "the container engine cannot start Testcontainers' reaper: " + Failures.rootMessage(e),
          e);
    }
  }

  static ContainerDeployment start(String image, Map<String, String> settings, Path logs)
      throws SetupException {
    if (image.isBlank()) {
      throw new SetupException(
          "--redis docker: needs an image, as in docker:" + RedisSource.DEFAULT_IMAGE);
    }
    if (!isEngineAvailable()) {
      throw new SetupException("docker:" + image + " needs a container engine, and none answers");
    }
    try {
      requireLocal(DockerClientFactory.instance().dockerHostIpAddress());
      return new ContainerDeployment(launch(image, settings), logs.resolve("redis.log"));
    } catch (RuntimeException e) {
      throw new SetupException("cannot start docker:" + image + ": " + Failures.rootMessage(e), e);
    }
  }

  /** Refuses a remote engine. Redis has no password, so its port is published on loopback only. */
  static void requireLocal(String engineHost) throws SetupException {
    InetAddress address = new InetSocketAddress(engineHost, 0).getAddress();
    if (address == null || !address.isLoopbackAddress()) {
      throw new SetupException(
          "containers run at "
              + engineHost
              + ", and Redis is only published on loopback; give --redis a server program or a URL");
    }
  }

  private static GenericContainer<?> launch(String image, Map<String, String> settings)
      throws SetupException {
    var loopbackOnly =
        new PortBinding(
            Binding.bindIpAndPort(LOOPBACK, FreePorts.next()), ExposedPort.tcp(REDIS_PORT));
    GenericContainer<?> container = new GenericContainer<>(DockerImageName.parse(image));
    container
        .withExposedPorts(REDIS_PORT)
        .withCreateContainerCmdModifier(
            create -> requireNonNull(create.getHostConfig()).withPortBindings(loopbackOnly))
        .withCommand(arguments(settings).toArray(String[]::new))
        .waitingFor(Wait.forLogMessage(".*Ready to accept connections.*", 1))
        .withStartupTimeout(START_TIMEOUT);
    try {
      container.start();
      return container;
    } catch (RuntimeException e) {
      try (container) {
        throw e;
      }
    }
  }

  /** Turns settings into flags, which the official Redis and Valkey images pass to the server. */
  static List<String> arguments(Map<String, String> settings) {
    Map<String, String> all = new TreeMap<>(RedisServer.DATA_DEFAULTS);
    all.putAll(settings);
    List<String> arguments = new ArrayList<>();
    all.forEach(
        (name, value) -> {
          arguments.add("--" + name);
          Stream.of(value.split(" ", -1))
              .map(word -> word.replace("\"", ""))
              .forEach(arguments::add);
        });
    return arguments;
  }

  @Override
  public String url() {
    return "redis://" + LOOPBACK + ":" + container.getMappedPort(REDIS_PORT);
  }

  @Override
  public void close() {
    try (container) {
      Files.writeString(log, container.getLogs());
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException("cannot save " + log + ": " + e.getMessage(), e));
    }
  }
}
