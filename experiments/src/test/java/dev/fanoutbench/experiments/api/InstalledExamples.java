package dev.fanoutbench.experiments.api;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.fanoutbench.infra.process.Executables;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the target files under examples, and skips a test whose example is not installed. */
final class InstalledExamples {
  static final Path FOLDER = Path.of("..", "examples").toAbsolutePath().normalize();

  private InstalledExamples() {}

  /** Returns a target file, given its path under {@link #FOLDER}. */
  static Path installed(String file) {
    Path target = FOLDER.resolve(file);
    boolean hasLibraries = !file.startsWith("clients/") || exists("clients/node_modules");
    assumeTrue(hasLibraries && hasServer(file), "not installed: see the first line of " + target);
    return target;
  }

  private static boolean hasServer(String file) {
    String server =
        file.replaceFirst("^clients/", "")
            .replaceFirst("(/|-pubsub|-streams|-session|\\.yaml).*", "");
    return switch (server) {
      case "spring", "stomp" -> exists("spring/target/chat.jar");
      case "signalr" -> exists("signalr/bin/Release/net8.0/Chat.dll");
      case "actioncable" -> exists("/usr/bin/puma");
      case "nchan" -> exists("/usr/lib/nginx/modules/ngx_nchan_module.so");
      case "mqtt" -> Executables.onPath("mosquitto").isPresent() || exists("/usr/sbin/mosquitto");
      case "eventsource" -> exists("sse/node_modules");
      default -> exists(server + "/node_modules");
    };
  }

  private static boolean exists(String path) {
    return Files.exists(FOLDER.resolve(path));
  }
}
