package dev.fanoutbench.testbed.redis;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.model.ExposedPort;
import com.github.dockerjava.api.model.PortBinding;
import com.github.dockerjava.api.model.Ports.Binding;
import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.process.Ports;
import java.io.IOException;
import java.io.UncheckedIOException;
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
final class Container implements Deployment {
  private static final int REDIS_PORT = 6379;
  private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

  private final GenericContainer<?> container;
  private final Path log;

  private Container(GenericContainer<?> container, Path log) {
    this.container = container;
    this.log = log;
  }

  static boolean engineRuns() {
    return DockerClientFactory.instance().isDockerAvailable();
  }

  static Container start(String image, Map<String, String> settings, Path logs)
      throws SetupException {
    if (image.isBlank()) {
      throw new SetupException(
          "--redis docker: needs an image, as in docker:" + RedisSource.DEFAULT_IMAGE);
    }
    if (!engineRuns()) {
      throw new SetupException("docker:" + image + " needs a container engine, and none answers");
    }
    var loopbackOnly =
        new PortBinding(
            Binding.bindIpAndPort("127.0.0.1", Ports.free()), ExposedPort.tcp(REDIS_PORT));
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
    } catch (RuntimeException e) {
      container.stop();
      throw new SetupException("cannot start docker:" + image + ": " + Failures.rootMessage(e), e);
    }
    return new Container(container, logs.resolve("redis.log"));
  }

  /**
   * The official images of Redis and Valkey hand arguments that start with a dash to the server.
   */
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
    return "redis://" + container.getHost() + ":" + container.getMappedPort(REDIS_PORT);
  }

  @Override
  public void close() {
    try (container) {
      Files.writeString(log, container.getLogs());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
