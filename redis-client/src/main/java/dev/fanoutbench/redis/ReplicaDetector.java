package dev.fanoutbench.redis;

import dev.fanoutbench.support.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Notices when the server of a subscription has become a replica, which may hear nothing more from
 * the new master. Used by one thread; any may close it.
 */
final class ReplicaDetector implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMillis(200);

  private final PubSubConnection subscription;

  /** The connection that checks the role if the subscription cannot. Null otherwise. */
  private final @Nullable Connection companion;

  private CompletableFuture<HelloReply> answer;
  private long askedAtNanos = System.nanoTime();

  /** Checks a subscription that has no channel yet. Throws if its server is a replica. */
  ReplicaDetector(RedisClient redis, ServerAddress address, PubSubConnection subscription)
      throws IOException {
    this.subscription = subscription;
    this.answer = subscription.hello();
    if (!Threads.await(answer, Connector.CONNECT_TIMEOUT) && !answer.isDone()) {
      throw new IOException("it did not answer");
    }
    if (isReplica()) {
      throw new IOException(MasterConnection.IS_REPLICA);
    }
    this.companion = answer.isCompletedExceptionally() ? redis.openConnection(address) : null;
  }

  /** Whether the server is still a master, and any companion is open. Checks again when due. */
  boolean isMaster() {
    // Read first, so that an answer that arrives in between is not replaced unread.
    boolean answered = answer.isDone();
    if (isReplica()) {
      return false;
    }
    if (answered && System.nanoTime() - askedAtNanos >= INTERVAL.toNanos()) {
      askedAtNanos = System.nanoTime();
      if (companion == null) {
        answer = subscription.hello();
      } else if (companion.isOpen()) {
        var unused = companion.exchange(List.of(Command.of("PING")), RedisClient.REPLY_TIMEOUT);
      }
    }
    return companion == null || companion.isOpen();
  }

  /** Whether the server has accepted HELLO, which has switched the subscription to RESP3. */
  boolean speaksResp3() {
    return companion == null;
  }

  /** Whether the latest HELLO reply on the subscription itself came from a replica. */
  boolean isReplica() {
    return answer.isDone()
        && !answer.isCompletedExceptionally()
        && answer.join().isStandaloneReplica();
  }

  @Override
  public void close() {
    if (companion != null) {
      companion.close();
    }
  }
}
