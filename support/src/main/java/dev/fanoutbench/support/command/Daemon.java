package dev.fanoutbench.support.command;

import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.security.Security;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import org.slf4j.LoggerFactory;

/** Runs a service as a process, until SIGTERM or Ctrl-C. */
public final class Daemon {
  private static final int CRASHED = 70;
  private static final String DNS_TTL = "networkaddress.cache.ttl";

  /** A service whose {@code start} returns the action that stops it and gives the exit code. */
  public interface Service {
    IntSupplier start() throws IOException;
  }

  private Daemon() {}

  /** Starts the service and blocks until the process exits. Throws if the start fails. */
  public static int run(Service service) throws IOException, InterruptedException {
    // A failover may change what a name resolves to, and the JVM would keep the old address for 30
    // s.
    if (Security.getProperty(DNS_TTL) == null
        && System.getProperty("sun.net.inetaddr.ttl") == null) {
      Security.setProperty(DNS_TTL, "1");
    }
    // A process that has lost a thread may look healthy and do no work. Exit, to be restarted.
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, bug) -> {
          try {
            LoggerFactory.getLogger(Daemon.class).error("{} failed", thread.getName(), bug);
          } finally {
            Runtime.getRuntime().halt(CRASHED);
          }
        });
    CompletableFuture<IntSupplier> started = new CompletableFuture<>();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(started), "fanout-signal"));
    try {
      started.complete(service.start());
    } finally {
      started.cancel(false);
    }
    Thread.currentThread().join();
    return 0;
  }

  private static void stop(CompletableFuture<IntSupplier> started) {
    if (Threads.await(started, Duration.ofSeconds(1))) {
      // Without halt, the JVM would exit with the signal's status even after a clean stop.
      Runtime.getRuntime().halt(started.join().getAsInt());
    }
  }
}
