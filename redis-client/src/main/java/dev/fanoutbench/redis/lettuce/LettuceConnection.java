package dev.fanoutbench.redis.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.ProtocolKeyword;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;

/** A Lettuce connection for commands. */
final class LettuceConnection implements Connection {
  /** An extra wait, so that after a process pause Lettuce can read replies that have arrived. */
  private static final Duration EXTRA_WAIT = Duration.ofMillis(100);

  private final StatefulRedisConnection<byte[], byte[]> connection;
  private final ConnectionCloser closer;

  LettuceConnection(StatefulRedisConnection<byte[], byte[]> connection, ConnectionCloser closer) {
    this.connection = connection;
    this.closer = closer;
  }

  @Override
  public List<Reply> exchange(List<Command> commands, Duration timeout) {
    ReplyMeter meter = new ReplyMeter(Command.replyLimitOf(commands));
    var calls = commands.stream().map(command -> call(command, meter)).toList();
    connection.dispatch(calls);
    var last = calls.get(calls.size() - 1);
    boolean answered = awaitWhileArriving(last, meter, timeout);
    if (!answered && ((ReplyOutput) last.getOutput()).errorFromRedis() == null) {
      close();
    }
    return calls.stream().map(LettuceConnection::reply).toList();
  }

  @Override
  public boolean isOpen() {
    return !closer.isCloseRequested() && connection.isOpen();
  }

  @Override
  public void close() {
    closer.close();
  }

  /** Waits for a reply. The timeout is on idle time, so a large reply can cross a slow link. */
  private static boolean awaitWhileArriving(Future<?> reply, ReplyMeter meter, Duration timeout) {
    long lastArrivalNanos;
    do {
      lastArrivalNanos = meter.lastArrivalNanos();
      Duration left = timeout.minusNanos(System.nanoTime() - lastArrivalNanos);
      if (Threads.await(reply, left) || Threads.await(reply, EXTRA_WAIT)) {
        return true;
      }
    } while (!reply.isDone() && meter.lastArrivalNanos() != lastArrivalNanos);
    return false;
  }

  private static AsyncCommand<byte[], byte[], Reply> call(Command command, ReplyMeter meter) {
    List<byte[]> words = command.words();
    var arguments = new CommandArgs<>(ByteArrayCodec.INSTANCE);
    words.subList(1, words.size()).forEach(arguments::add);
    return new AsyncCommand<>(
        new io.lettuce.core.protocol.Command<>(
            new CommandName(words.get(0)), new ReplyOutput(meter), arguments));
  }

  private static Reply reply(AsyncCommand<byte[], byte[], Reply> call) {
    if (call.isDone() && !call.isCompletedExceptionally()) {
      return call.join();
    }
    ReplyOutput output = (ReplyOutput) call.getOutput();
    String error = output.errorFromRedis();
    return error != null
        ? Reply.failed(RedisFailure.Kind.REJECTED, error)
        : Reply.unanswered(output.meter().isExceeded());
  }

  private static final class CommandName implements ProtocolKeyword {
    private final byte[] bytes;

    CommandName(byte[] bytes) {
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
