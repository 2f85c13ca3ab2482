package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.fanoutbench.impl.api.FanoutNode;
import dev.fanoutbench.infra.testing.TestWaits;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;

/** An HTTP client for a node's health check and metrics. */
final class AdminClient {
  private AdminClient() {}

  static int status(int port, String path) throws IOException {
    HttpURLConnection request = request(port, path);
    try {
      return request.getResponseCode();
    } finally {
      request.disconnect();
    }
  }

  static String scrape(int port) throws IOException {
    try (InputStream body = request(port, "/metrics").getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  static long metric(FanoutNode node, String name) throws IOException {
    return metric(node.adminPort(), name);
  }

  static long metric(int port, String name) throws IOException {
    return scrape(port)
        .lines()
        .filter(line -> line.startsWith(name + " "))
        .map(line -> (long) Double.parseDouble(line.substring(name.length() + 1)))
        .findFirst()
        .orElseThrow(() -> new AssertionError("no metric is named " + name));
  }

  static void awaitMetric(FanoutNode node, String name, long value) {
    eventually().untilAsserted(() -> assertThat(metric(node, name)).as(name).isEqualTo(value));
  }

  static void awaitHealth(FanoutNode node, int status) {
    eventually()
        .untilAsserted(() -> assertThat(status(node.adminPort(), "/healthz")).isEqualTo(status));
  }

  private static HttpURLConnection request(int port, String path) throws IOException {
    URL url = URI.create("http://127.0.0.1:" + port + path).toURL();
    HttpURLConnection request = (HttpURLConnection) url.openConnection(java.net.Proxy.NO_PROXY);
    request.setReadTimeout((int) TestWaits.TIMEOUT.toMillis());
    return request;
  }
}
