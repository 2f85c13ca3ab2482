package dev.fanoutbench.impl.contract;

import static dev.fanoutbench.infra.testing.TestWaits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fanoutbench.impl.api.FanoutPublisher;
import dev.fanoutbench.impl.api.PublishException;
import dev.fanoutbench.impl.api.Retry;
import dev.fanoutbench.infra.network.LinkConditions;
import dev.fanoutbench.infra.network.TcpProxy;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** The retry policies, for a publish that Redis ran and whose reply was lost. */
@ParameterizedClass
@MethodSource(NodeCombination.EACH_STRATEGY_AND_DRIVER)
class RetryIT extends NodeFixture {
  @Parameter NodeCombination combination;
  private TestClient client;
  private FanoutPublisher publisher;

  @Test
  void byDefaultTheOutcomeIsUnknownAndNoDriverResends() throws Exception {
    CompletableFuture<Void> result = publishAndLoseTheReply(Retry.NEVER);

    assertThatThrownBy(result::join)
        .cause()
        .isInstanceOfSatisfying(
            PublishException.class,
            failure -> assertThat(failure.outcome()).isEqualTo(PublishException.Outcome.UNKNOWN));
    assertThat(duplicates()).isEmpty();
  }

  @Test
  void aBlindRetryPublishesADuplicate() throws Exception {
    publishAndLoseTheReply(Retry.BLIND).join();

    assertThat(duplicates()).containsOnly("doubtful");
  }

  @Test
  void aDeduplicatedRetrySucceedsAndPublishesNothingMore() throws Exception {
    publishAndLoseTheReply(Retry.DEDUPLICATED).join();

    assertThat(duplicates()).isEmpty();
    publish(publisher, List.of("same", "same"));
    assertThat(client.take(2)).containsExactly("same", "same");
  }

  /** Loses a publish's reply. Returns once the client has the text and the link is clear. */
  private CompletableFuture<Void> publishAndLoseTheReply(Retry retry) throws Exception {
    TcpProxy proxy = proxyToRedis();
    client = join(start(combination));
    publisher = publisher(combination.backplane(url(proxy)).withRetry(retry));

    // Hold back the first publish, so that its callback injects the fault on the publisher's thread
    // and no ping can run into the fault first.
    proxy.change(link -> link.withBlackHole(true));
    CompletableFuture<Void> result =
        publisher
            .publish(room, "certain")
            .thenRun(() -> proxy.change(link -> link.withLosingReplies(true)))
            .thenCompose(faulty -> publisher.publish(room, "doubtful"));
    proxy.change(link -> LinkConditions.CLEAR);
    assertThat(client.take(2)).containsExactly("certain", "doubtful");
    // The client can get the text before the reply reaches the proxy. A reset loses it too.
    proxy.reset();
    proxy.change(link -> LinkConditions.CLEAR);
    return result;
  }

  private List<String> duplicates() throws Exception {
    eventually()
        .ignoreException(CompletionException.class)
        .untilAsserted(() -> publish(publisher, List.of("last")));
    List<String> frames = client.takeThrough("last");
    return frames.subList(0, frames.size() - 1);
  }
}
