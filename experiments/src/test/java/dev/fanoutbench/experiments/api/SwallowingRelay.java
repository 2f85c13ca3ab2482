package dev.fanoutbench.experiments.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.fanoutbench.infra.process.FreePorts;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;

/**
 * Plants a loss in front of any server that takes messages over HTTP. A POST to /PORT/PATH goes on
 * to that local port, unless it holds a chosen message, which is only acknowledged.
 */
final class SwallowingRelay implements AutoCloseable {

  private final Set<Integer> swallowed;
  private final HttpServer server = HttpServer.create(FreePorts.address(0), 0);
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  SwallowingRelay(Set<Integer> swallowed) throws IOException {
    this.swallowed = swallowed;
    server.createContext("/", this::relay);
    server.start();
  }

  /** Returns a target file's {@code publish} that reaches a node's path through this relay. */
  String publishTo(String path) {
    return "publish: {via: http, to: 'http://127.0.0.1:%d/{port}%s'}\n"
        .formatted(server.getAddress().getPort(), path);
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void relay(HttpExchange exchange) throws IOException {
    try (exchange) {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      boolean swallows =
          ParsedMarker.in(body).filter(marker -> swallowed.contains(marker.sequence())).isPresent();
      exchange.sendResponseHeaders(swallows ? 202 : forward(exchange.getRequestURI(), body), -1);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private int forward(URI requested, String body) throws IOException, InterruptedException {
    URI node = URI.create("http://127.0.0.1:" + requested.getPath().substring(1));
    return client
        .send(
            HttpRequest.newBuilder(node)
                .header("Content-Type", "text/plain")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build(),
            HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
