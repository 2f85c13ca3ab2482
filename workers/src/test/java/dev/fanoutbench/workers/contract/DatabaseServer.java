package dev.fanoutbench.workers.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.process.Executables;
import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A PostgreSQL or MariaDB server on a free loopback port, which the tests of one JVM share. Its
 * workspace ends it and removes its files, however the JVM ends.
 */
final class DatabaseServer {
  /** The servers that the tests can start. */
  enum Product {
    POSTGRESQL,
    MARIADB
  }

  private static final Map<Product, DatabaseServer> SHARED = new EnumMap<>(Product.class);
  private static final Duration TIMEOUT = Duration.ofMinutes(2);
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Product product;
  private final Path program;
  private final ProcessWorkspace workspace = new ProcessWorkspace();
  private final Path data = workspace.folder().resolve("data");
  private final int port = FreePorts.next();
  private ChildProcess server;

  private DatabaseServer(Product product, Path program) throws Exception {
    this.product = product;
    this.program = program;
    if (ROOT) {
      Path folder = workspace.folder();
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    ChildProcess setUp = run(setUpCommand());
    assertThat(setUp.awaitExit(TIMEOUT)).as(setUp::logTail).hasValue(0);
    var unused = workspace.onShutdown(this::releaseSharedMemory);
  }

  /** Returns the running server. If it is not installed, skips the test unless it is required. */
  static synchronized DatabaseServer shared(Product product) throws Exception {
    if (!SHARED.containsKey(product)) {
      Optional<Path> program = find(product);
      String reason = product + " is not installed; Debian has postgresql and mariadb-server";
      if ("required".equals(System.getenv("FANOUT_BENCH_TEST_DATABASES"))) {
        assertThat(program).as(reason).isPresent();
      }
      assumeTrue(program.isPresent(), reason);
      SHARED.put(product, new DatabaseServer(product, program.orElseThrow()));
    }
    SHARED.get(product).start();
    return SHARED.get(product);
  }

  String url(String database, String user) {
    String scheme = product == Product.POSTGRESQL ? "postgresql" : "mariadb";
    return "jdbc:%s://127.0.0.1:%d/%s?user=%s".formatted(scheme, port, database, user);
  }

  /** Runs statements as the administrator, outside any test's database. */
  void execute(String... statements) throws SQLException {
    String url = url(product == Product.POSTGRESQL ? "postgres" : "mysql", "root");
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /** Starts the server, unless it is running. */
  void start() throws Exception {
    if (server == null || !server.isAlive()) {
      server = run(serverCommand());
      server.awaitReady(this::answers);
    }
  }

  /** Shuts the server down cleanly, without waiting for clients to disconnect. */
  void stop() throws Exception {
    server.stop(product == Product.POSTGRESQL ? "INT" : "TERM");
    assertThat(server.awaitExit(TIMEOUT)).as(server::logTail).isPresent();
  }

  /** PostgreSQL would leave a System V segment behind if it were only killed. */
  private void releaseSharedMemory() {
    if (product == Product.POSTGRESQL && server != null) {
      var unused = server.terminate(Duration.ofSeconds(5));
    }
  }

  private boolean answers() {
    try {
      execute("SELECT 1");
      return true;
    } catch (SQLException notYet) {
      return false;
    }
  }

  private List<String> setUpCommand() {
    if (product == Product.POSTGRESQL) {
      return command(
          program.resolveSibling("initdb"),
          "--pgdata=" + data,
          "--username=root --auth=trust --encoding=UTF8 --no-locale --no-sync");
    }
    return command(
        Executables.onPath("mariadb-install-db").orElseThrow(),
        "--no-defaults",
        "--datadir=" + data,
        "--tmpdir=" + workspace.folder(),
        "--auth-root-authentication-method=normal --skip-test-db --skip-name-resolve",
        "--innodb-buffer-pool-size=32M --innodb-log-file-size=32M");
  }

  private List<String> serverCommand() {
    if (product == Product.POSTGRESQL) {
      return command(
          program,
          "-D " + data,
          "--port=" + port,
          "--listen_addresses=127.0.0.1 --unix_socket_directories= --fsync=off",
          "--shared_buffers=32MB --work_mem=4MB --max_connections=50",
          // With mmap, a SIGKILL leaves nothing in /dev/shm.
          "--shared_memory_type=mmap --dynamic_shared_memory_type=mmap");
    }
    return command(
        program,
        "--no-defaults",
        "--datadir=" + data,
        "--tmpdir=" + workspace.folder(),
        "--port=" + port,
        "--bind-address=127.0.0.1 --socket=socket --skip-name-resolve --max-connections=50",
        "--innodb-buffer-pool-size=64M --innodb-log-file-size=32M --key-buffer-size=1M",
        "--aria-pagecache-buffer-size=4M --innodb-flush-log-at-trx-commit=0");
  }

  /** Builds a command that drops root, which both servers refuse. An option may hold several. */
  private static List<String> command(Path program, String... options) {
    List<String> words = new ArrayList<>();
    if (ROOT) {
      words.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    words.add(program.toString());
    Stream.of(options).forEach(each -> words.addAll(List.of(each.split(" (?=[-/])", -1))));
    return words;
  }

  private ChildProcess run(List<String> command) throws IOException {
    return workspace.start(product.name(), command, Map.of(), workspace.folder().resolve("log"));
  }

  /** Finds the server's binary, which Debian keeps off an ordinary user's PATH. */
  private static Optional<Path> find(Product product) throws IOException {
    if (product == Product.MARIADB) {
      return Executables.onPath("mariadbd")
          .or(() -> Optional.of(Path.of("/usr/sbin/mariadbd")).filter(Executables::isProgram));
    }
    Path versions = Path.of("/usr/lib/postgresql");
    try (Stream<Path> folders = Files.isDirectory(versions) ? Files.list(versions) : Stream.of()) {
      return folders
          .map(folder -> folder.resolve("bin/postgres"))
          .filter(Executables::isProgram)
          .max(Comparator.naturalOrder())
          .or(() -> Executables.onPath("postgres"));
    }
  }
}
