package dev.fanoutbench.redis.jedis;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.RedisClient;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.PushConsumerChain;
import redis.clients.jedis.PushConsumerChainImpl;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.RedisInputStream;

/** A Jedis connection on which one thread may write while another reads. Any may abort it. */
final class DuplexConnection extends redis.clients.jedis.Connection {
  static final Duration WATCHDOG_INTERVAL = Duration.ofMillis(250);
  private static final long MAX_WRITE_TICKS =
      RedisClient.REPLY_TIMEOUT.dividedBy(WATCHDOG_INTERVAL);

  /** Jedis would drop the pushes that are not Pub/Sub's, and with them every invalidation. */
  private static final PushConsumerChain KEEP_ALL_PUSHES =
      PushConsumerChainImpl.of(
          push -> {
            push.propagate();
            return push;
          });

  private final AtomicInteger writeTicks = new AtomicInteger();
  private volatile boolean writing;
  private volatile boolean aborted;

  /** Wraps Jedis's own input. Null until the first read, where that input first becomes visible. */
  private @Nullable RedisInputStream input;

  /** The limit on the size of the replies. Zero, as during the login, means no limit. */
  private long replyLimitBytes;

  private long replyBytes;

  DuplexConnection(HostAndPort address, JedisClientConfig config) {
    super(address, config);
  }

  void write(List<Command> commands) {
    writeTicks.set(0);
    writing = true;
    try {
      for (Command command : commands) {
        List<byte[]> words = command.words();
        CommandArguments arguments = new CommandArguments(() -> words.get(0));
        words.subList(1, words.size()).forEach(arguments::add);
        sendCommand(arguments);
      }
      flush();
    } finally {
      writing = false;
    }
  }

  /** Limits the total size of the replies from now on. Past the limit, {@link #read} throws. */
  void limitReplies(long bytes) {
    replyLimitBytes = bytes;
    replyBytes = 0;
  }

  boolean isPastReplyLimit() {
    return replyLimitBytes > 0 && replyBytes > replyLimitBytes;
  }

  @Override
  protected @Nullable Object protocolRead(RedisInputStream own, PushConsumerChain pushes) {
    if (input == null) {
      input = new CountingInput(own);
    }
    return super.protocolRead(input, KEEP_ALL_PUSHES);
  }

  /** Reads one reply. Throws JedisConnectionException if none arrives. */
  Reply read() {
    try {
      return new Reply(getUnflushedObject());
    } catch (JedisDataException error) {
      return Reply.failed(RedisFailure.Kind.REJECTED, String.valueOf(error.getMessage()));
    }
  }

  /** Throws once aborted. Jedis calls this before each command, and would silently reconnect. */
  @Override
  public void connect() {
    if (aborted) {
      throw new JedisConnectionException("closed");
    }
    super.connect();
  }

  boolean isAborted() {
    return aborted;
  }

  /** Enforces the write timeout that sockets lack. Returns whether aborted, for any reason. */
  boolean abortIfWriteIsStuck() {
    if (writing && writeTicks.incrementAndGet() > MAX_WRITE_TICKS) {
      abort();
    }
    return aborted;
  }

  void abort() {
    aborted = true;
    try {
      forceDisconnect();
    } catch (IOException alreadyBroken) {
      // The socket is closed all the same.
    }
  }

  /** Counts the lengths that replies announce, since Jedis allocates a value before it reads it. */
  private final class CountingInput extends RedisInputStream {
    CountingInput(RedisInputStream input) {
      super(input);
    }

    @Override
    public int readIntCrLf() {
      int length = super.readIntCrLf();
      replyBytes += Math.max(0, length);
      if (isPastReplyLimit()) {
        throw new JedisConnectionException("the replies are past their limit");
      }
      return length;
    }
  }
}
