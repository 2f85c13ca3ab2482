package dev.fanoutbench.redis.lettuce;

import dev.fanoutbench.redis.Reply;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import io.lettuce.core.protocol.RedisCommand;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Reply} of any shape from what Lettuce decodes. */
final class ReplyOutput extends CommandOutput<byte[], byte[], Reply> {
  private record OpenArray(List<@Nullable Object> elements, int length) {}

  private final Deque<OpenArray> open = new ArrayDeque<>(4);
  private final ReplyMeter meter;
  private final List<RedisCommand<?, ?, ?>> earlierCommands;
  private volatile @Nullable String errorFromRedis;

  ReplyOutput(ReplyMeter meter, List<RedisCommand<?, ?, ?>> earlierCommands) {
    super(ByteArrayCodec.INSTANCE, new Reply(null));
    this.meter = meter;
    this.earlierCommands = earlierCommands;
  }

  /** Returns the commands that {@link BatchWriter} is to write ahead of this output's own. */
  List<RedisCommand<?, ?, ?>> earlierCommands() {
    return earlierCommands;
  }

  ReplyMeter meter() {
    return meter;
  }

  /** Returns Redis's error, or null. Unlike {@code getError}, never one of Lettuce's own errors. */
  @Nullable String errorFromRedis() {
    return errorFromRedis;
  }

  @Override
  public void setError(ByteBuffer bytes) {
    super.setError(bytes);
    errorFromRedis = getError();
  }

  @Override
  public void set(@Nullable ByteBuffer bytes) {
    add(bytes == null ? null : codec.decodeValue(bytes));
  }

  @Override
  public void set(long integer) {
    add(integer);
  }

  @Override
  public void multi(int length) {
    if (length > 0) {
      open.push(new OpenArray(new ArrayList<>(length), length));
    } else {
      add(length == 0 ? List.of() : null);
    }
  }

  private void add(@Nullable Object value) {
    OpenArray array = open.peek();
    if (array == null) {
      output = new Reply(value);
      return;
    }
    array.elements.add(value);
    if (array.elements.size() == array.length) {
      add(open.pop().elements);
    }
  }
}
