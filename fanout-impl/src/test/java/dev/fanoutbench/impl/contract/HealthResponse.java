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

/** Reads the status and body of a node's {@code /healthz}. */
public final class HealthResponse {
  private HealthResponse() {}

  /** Returns the status code and the body, separated by a space. */
  static String of(FanoutNode node) throws IOException {
    URI uri = URI.create("http://127.0.0.1:" + node.adminPort() + "/healthz");
    var request = (HttpURLConnection) uri.toURL().openConnection(java.net.Proxy.NO_PROXY);
    request.setReadTimeout((int) TestWaits.TIMEOUT.toMillis());
    int status = request.getResponseCode();
    try (InputStream body = status == 200 ? request.getInputStream() : request.getErrorStream()) {
      return status + " " + new String(body.readAllBytes(), UTF_8);
    }
  }

  public static void awaitUnavailable(FanoutNode node, String room, String cause) {
    eventually()
        .untilAsserted(
            () -> assertThat(of(node)).startsWith("503 ").contains("room " + room + ": ", cause));
  }

  public static void awaitOk(FanoutNode node) {
    eventually().untilAsserted(() -> assertThat(of(node)).isEqualTo("200 ok\n"));
    AdminClient.awaitMetric(node, "fanout_rooms_unavailable", 0);
  }
}
