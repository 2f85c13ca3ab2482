package dev.fanoutbench.bench.macro;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.infra.process.ChildProcess;
import dev.fanoutbench.infra.redis.StandaloneDeployment;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;

/** A running server under test, and its Redis. Only a node listens on {@code adminPort}. */
record ServerProcess(
    String name, int port, int adminPort, ChildProcess process, StandaloneDeployment redis) {
  private static final Duration IDLE_INTERVAL = Duration.ofMillis(200);
  private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(60);

  /** Waits until the server has worked off its backlog, which would skew the next measurement. */
  void awaitIdle() throws InterruptedException, IOException {
    for (long waited = 0; waited < IDLE_TIMEOUT.toMillis(); waited += IDLE_INTERVAL.toMillis()) {
      Duration before = cpuTime();
      Thread.sleep(IDLE_INTERVAL.toMillis());
      if (cpuTime().minus(before).compareTo(IDLE_INTERVAL.dividedBy(5)) < 0) {
        return;
      }
    }
    throw new IOException(name + " did not become idle");
  }

  long metric(String metric) {
    URI url = URI.create("http://127.0.0.1:" + adminPort + "/metrics");
    try (InputStream body = url.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(metric + " "))
          .map(line -> (long) Double.parseDouble(line.substring(metric.length() + 1)))
          .findFirst()
          .orElseThrow(() -> new IOException("no metric is named " + metric));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Duration cpuTime() throws IOException {
    return process
        .cpuTime()
        .orElseThrow(() -> new IOException(process.unexpectedExit().orElse(name + " has ended")));
  }
}
