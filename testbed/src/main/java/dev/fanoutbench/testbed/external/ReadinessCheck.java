package dev.fanoutbench.testbed.external;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.infra.process.FreePorts;
import dev.fanoutbench.support.Failures;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import javax.net.ssl.SSLContext;

/** Checks whether an external target's node is ready, by its readiness URL or else its port. */
final class ReadinessCheck implements BooleanSupplier {
  private static final Duration TIMEOUT = Duration.ofSeconds(2);

  private final InetSocketAddress address;
  private final Optional<URI> url;
  private final Optional<HttpClient> client;
  private volatile String lastAnswer = "";

  ReadinessCheck(
      TargetSettings target, InetSocketAddress address, Map<String, String> placeholders) {
    this.address = address;
    this.url = target.ready().map(template -> URI.create(template.fill(placeholders)));
    this.client = url.map(any -> client(target.tls()));
  }

  @Override
  public boolean getAsBoolean() {
    if (url.isPresent()) {
      return respondsWithSuccess(url.get());
    }
    lastAnswer =
        "nothing accepts connections on " + address.getHostString() + ":" + address.getPort();
    return FreePorts.accepts(address);
  }

  /** Describes the last check, to explain why the node does not count as ready. */
  String lastAnswer() {
    return lastAnswer;
  }

  private boolean respondsWithSuccess(URI readyUrl) {
    try {
      int status =
          client
              .orElseThrow()
              .sendAsync(
                  HttpRequest.newBuilder(readyUrl).timeout(TIMEOUT).build(),
                  HttpResponse.BodyHandlers.discarding())
              .orTimeout(TIMEOUT.toSeconds(), SECONDS)
              .join()
              .statusCode();
      lastAnswer = readyUrl + " answers HTTP " + status;
      return status / 100 == 2;
    } catch (CompletionException e) {
      lastAnswer = readyUrl + " does not answer: " + Failures.rootMessage(e);
      return false;
    }
  }

  private static HttpClient client(Optional<SSLContext> tls) {
    HttpClient.Builder builder = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
    return tls.map(builder::sslContext).orElse(builder).build();
  }
}
