package dev.fanoutbench.infra.redis;

import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds a Redis server program, and installs one if the machine has none. */
public final class RedisBinaryResolver {
  static final String WHAT_TO_INSTALL =
      "no Redis found: install redis-server or valkey-server (apt install redis-server, brew"
          + " install redis), or pass --redis";

  private static final Duration INSTALL_TIMEOUT = Duration.ofMinutes(10);

  private final ProcessWorkspace workspace;
  private final Consumer<String> notice;
  private final Path prefix;
  private final Path cached;

  private RedisBinaryResolver(ProcessWorkspace workspace, Consumer<String> notice) {
    this.workspace = workspace;
    this.notice = notice;
    this.prefix = cacheFolder().resolve("fanout-bench").resolve("redis");
    this.cached = prefix.resolve("bin").resolve("redis-server");
  }

  /** Tries PATH, the cache folder, conda-forge and Debian, in that order. Announces any install. */
  public static Optional<Path> obtain(ProcessWorkspace workspace, Consumer<String> notice)
      throws IOException {
    Optional<Path> onPath =
        Executables.onPath("redis-server").or(() -> Executables.onPath("valkey-server"));
    return onPath.isPresent() ? onPath : new RedisBinaryResolver(workspace, notice).fromCache();
  }

  private Optional<Path> fromCache() throws IOException {
    boolean available = Executables.isProgram(cached) || fromCondaForge() || fromDebian();
    return available ? Optional.of(cached) : Optional.empty();
  }

  private boolean fromCondaForge() throws IOException {
    if (Executables.onPath("micromamba").isEmpty()) {
      return false;
    }
    notice.accept("No Redis on PATH: installing conda-forge's redis-server into " + prefix);
    return run(
            "micromamba",
            "create",
            "--yes",
            "--quiet",
            "--prefix",
            prefix.toString(),
            "--root-prefix",
            prefix.resolveSibling("mamba").toString(),
            "--override-channels",
            "--channel",
            "conda-forge",
            "redis-server")
        && Executables.isProgram(cached);
  }

  /**
   * Installs redis-tools and links to its binary, which acts as the program that it is named after.
   * The redis-server package holds only such a link, and would also start a service.
   */
  private boolean fromDebian() throws IOException {
    if (!"root".equals(System.getProperty("user.name"))
        || Executables.onPath("apt-get").isEmpty()) {
      return false;
    }
    notice.accept("No Redis on PATH: installing Debian's redis-tools, linked as " + cached);
    if (!run("apt-get", "update") || !run("apt-get", "install", "--yes", "redis-tools")) {
      return false;
    }
    Files.createDirectories(cached.getParent());
    Files.deleteIfExists(cached);
    Files.createSymbolicLink(cached, Path.of("/usr/bin/redis-check-rdb"));
    return Executables.isProgram(cached);
  }

  private boolean run(String... command) throws IOException {
    Path log = workspace.newFolder("install").resolve("log");
    ChildProcess installer =
        workspace.start(
            command[0], List.of(command), Map.of("DEBIAN_FRONTEND", "noninteractive"), log);
    boolean succeeded = installer.awaitExit(INSTALL_TIMEOUT).orElse(1) == 0;
    if (!succeeded) {
      installer.kill();
      notice.accept(command[0] + " failed: " + installer.logTail());
    }
    return succeeded;
  }

  private static Path cacheFolder() {
    String chosen = requireNonNullElse(System.getenv("XDG_CACHE_HOME"), "");
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    return (chosen.isEmpty() ? Path.of(home, ".cache") : Path.of(chosen)).toAbsolutePath();
  }
}
