package dev.fanoutbench.impl.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanoutbench.impl.core.NodeMetrics;
import dev.fanoutbench.impl.core.UnavailableRooms;
import dev.fanoutbench.support.Threads;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/** Serves {@code /healthz} and {@code /metrics}. */
public final class AdminServer implements AutoCloseable {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          4, 4, 0, SECONDS, new ArrayBlockingQueue<>(64), Threads.named("fanout-admin"));
  private final Supplier<String> nodeProblems;
  private final UnavailableRooms unavailableRooms;
  private final HttpServer server;

  /** {@code nodeProblems} gives a line for each problem that is not one room's. */
  public AdminServer(InetSocketAddress address, NodeMetrics metrics, Supplier<String> nodeProblems)
      throws IOException {
    this.nodeProblems = nodeProblems;
    this.unavailableRooms = metrics.unavailableRooms;
    register(metrics);
    server = HttpServer.create(address, 0);
    server.setExecutor(threads);
    server.createContext("/", this::answer);
    // The server's own thread is a daemon only if the thread that starts it is one.
    CompletableFuture.runAsync(server::start, threads).join();
  }

  public int port() {
    return server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
    registry.close();
  }

  private void register(NodeMetrics metrics) {
    gauge("connections", "Open WebSocket connections", metrics.connections);
    gauge("rooms", "Rooms that have clients", metrics.rooms);
    gauge("subscriptions", "Memberships of clients in rooms", metrics.subscriptions);
    Gauge.builder("fanout.rooms.unavailable", unavailableRooms, UnavailableRooms::count)
        .description("Rooms that Redis does not serve now")
        .register(registry);
    gauge("pending.entries", "Entries read and not yet acknowledged", metrics.pendingEntries);
    gauge("lag.entries", "Entries in Redis that the node has yet to read", metrics.lagEntries);
    counter("frames.sent", "Frames sent to clients", metrics.framesSent);
    counter("frames.replayed", "Frames sent to clients that were behind", metrics.framesReplayed);
    counter("frames.received", "Text frames received from clients", metrics.framesReceived);
    counter("publish.errors", "Publishes that failed or got no answer", metrics.failedPublishes);
    counter("gaps", "Gap frames sent to clients", metrics.gaps);
    counter("slow.clients", "Times that a client fell past its buffer", metrics.slowClients);
    counter("dead.clients", "Clients closed for not answering a ping", metrics.deadClients);
    counter(
        "refused.clients",
        "Clients refused at a limit or for their origin",
        metrics.refusedClients);
    counter("authorizer.errors", "Calls of the authorizer that threw", metrics.failedAccessChecks);
    counter("rooms.swept", "Rooms from which a sweep removed something", metrics.sweptRooms);
    counter("sweep.errors", "Commands of a sweep that failed", metrics.sweepErrors);
    counter("resumes", "Clients that connected with a cursor", metrics.resumes);
    counter("redis.reconnects", "Connections to Redis that were renewed", metrics.redisReconnects);
    new JvmMemoryMetrics().bindTo(registry);
    new JvmThreadMetrics().bindTo(registry);
  }

  private void gauge(String name, String description, LongAdder value) {
    Gauge.builder("fanout." + name, value, LongAdder::sum)
        .description(description)
        .register(registry);
  }

  private void counter(String name, String description, LongAdder value) {
    FunctionCounter.builder("fanout." + name, value, LongAdder::sum)
        .description(description)
        .register(registry);
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> send(exchange, 200, registry.scrape());
        case "/healthz" -> {
          String problems = nodeProblems.get() + unavailableRooms.report();
          send(exchange, problems.isEmpty() ? 200 : 503, problems.isEmpty() ? "ok\n" : problems);
        }
        default -> send(exchange, 404, "Not found. The endpoints are /healthz and /metrics.\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String text) throws IOException {
    byte[] body = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : text.getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", PROMETHEUS_TEXT);
    exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
    exchange.getResponseBody().write(body);
  }
}
