package dev.fanoutbench.redis.lettuce;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.fanoutbench.redis.Command;
import dev.fanoutbench.redis.Connection;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.redis.Reply;
import dev.fanoutbench.support.Threads;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.ProtocolKeyword;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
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
    List<AsyncCommand<byte[], byte[], Reply>> calls = new ArrayList<>(commands.size());
    int lastIndex = commands.size() - 1;
    for (Command command : commands.subList(0, lastIndex)) {
      calls.add(call(command, new ReplyOutput(meter, List.of())));
    }
    var last = call(commands.get(lastIndex), new ReplyOutput(meter, List.copyOf(calls)));
    calls.add(last);
    connection.dispatch(last);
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

  private static AsyncCommand<byte[], byte[], Reply> call(Command command, ReplyOutput output) {
    return new AsyncCommand<>(new EncodedCommand(command.words(), output));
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

  /** A command that writes its words itself, since Lettuce would make an object of each. */
  private static final class EncodedCommand
      extends io.lettuce.core.protocol.Command<byte[], byte[], Reply> {
    private static final short LINE_END = '\r' << 8 | '\n';

    private final List<byte[]> words;

    EncodedCommand(List<byte[]> words, ReplyOutput output) {
      super(new CommandName(words.get(0)), output);
      this.words = words;
    }

    @Override
    public void encode(ByteBuf out) {
      writeLength(out.writeByte('*'), words.size()).writeShort(LINE_END);
      for (byte[] word : words) {
        writeLength(out.writeByte('$'), word.length).writeShort(LINE_END);
        out.writeBytes(word).writeShort(LINE_END);
      }
    }

    private static ByteBuf writeLength(ByteBuf out, int length) {
      return (length < 10 ? out : writeLength(out, length / 10)).writeByte('0' + length % 10);
    }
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
