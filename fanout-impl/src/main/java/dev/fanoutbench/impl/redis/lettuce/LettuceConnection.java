package dev.fanoutbench.impl.redis.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.impl.redis.Command;
import dev.fanoutbench.impl.redis.Connection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.impl.redis.Reply;
import dev.fanoutbench.impl.support.Threads;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.time.Duration;
import java.util.List;

/** A Lettuce connection for commands. */
final class LettuceConnection implements Connection {
  /**
   * After a pause of this process, lets Lettuce's thread read the replies that are already here.
   */
  private static final Duration SECOND_LOOK = Duration.ofMillis(100);

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final Closer closer;

  LettuceConnection(StatefulRedisConnection<byte[], byte[]> connection, Closer closer) {
    this.connection = connection;
    this.closer = closer;
  }

  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    var calls = commands.stream().map(LettuceConnection::call).toList();
    connection.dispatch(calls);
    var last = calls.get(calls.size() - 1);
    boolean answered = Threads.await(last, timeout) || Threads.await(last, SECOND_LOOK);
    if (!answered && ((ReplyOutput) last.getOutput()).errorFromRedis() == null) {
      close();
    }
    return calls.stream().map(LettuceConnection::reply).toList();
  }

  @Override
  public boolean isOpen() {
    return !closer.wasAsked() && connection.isOpen();
  }

  @Override
  public void close() {
    closer.close();
  }

  private static AsyncCommand<byte[], byte[], Reply> call(Command command) {
    List<byte[]> words = command.words();
    var arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    words.subList(1, words.size()).forEach(arguments::add);
    return new AsyncCommand<>(
        new io.lettuce.core.protocol.Command<>(
            new Name(words.get(0)), new ReplyOutput(), arguments));
  }

  private static Reply reply(AsyncCommand<byte[], byte[], Reply> call) {
    if (call.isDone() && !call.isCompletedExceptionally()) {
      return call.join();
    }
    String error = ((ReplyOutput) call.getOutput()).errorFromRedis();
    return error != null
        ? Reply.failed(RedisFailure.Kind.REJECTED, error)
        : Reply.failed(RedisFailure.Kind.UNANSWERED, "Redis did not answer");
  }

  private static final class Name implements ProtocolKeyword {
    private final byte[] bytes;

    Name(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public byte[] getBytes() {
      return bytes;
    }

    @Override
    public String toString() {
      return new String(bytes, US_ASCII);
    }
  }
}
