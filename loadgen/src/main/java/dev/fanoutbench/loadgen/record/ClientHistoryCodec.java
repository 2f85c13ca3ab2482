package dev.fanoutbench.loadgen.record;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ClientHistory.Connection;
import dev.fanoutbench.checker.history.ClientHistory.Delay;
import dev.fanoutbench.checker.history.ClientHistory.Epoch;
import dev.fanoutbench.checker.history.ClientHistory.Gap;
import dev.fanoutbench.checker.history.ClientHistory.Span;
import dev.fanoutbench.checker.history.CloseReason;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.result.History.Closer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A client's testimony as bytes. The merge reads each three times, and with JSON that was half of
 * its work.
 */
public final class ClientHistoryCodec {
  private static final int ABSENT = -1;
  private static final List<Closer> CLOSERS = List.of(Closer.values());

  private ByteBuffer buffer = ByteBuffer.allocate(1 << 10);

  public static ClientHistory read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    return new ClientHistory(
        in.getInt(),
        in.getInt(),
        list(
            in,
            () ->
                new Connection(
                    text(in),
                    in.getLong(),
                    in.getLong(),
                    in.getInt() == 1,
                    in.getInt() == 1 ? reason(in) : null,
                    in.getLong())),
        list(in, () -> new Gap(in.getLong(), text(in))),
        list(in, () -> new Epoch(in.getInt(), in.getInt())),
        list(in, () -> list(in, () -> new Span(in.getInt(), in.getInt(), in.getInt()))),
        list(in, () -> new Delay(in.getLong(), in.getLong(), in.getLong())),
        in.getLong(),
        list(
            in,
            () ->
                new ConnectionFailure(
                    text(in), reason(in), in.getLong(), in.getLong(), in.getLong(), in.getLong())),
        in.getLong());
  }

  public byte[] write(ClientHistory client) {
    buffer.clear();
    ints(client.client(), client.room());
    each(
        client.connections(),
        connection -> {
          put(connection.node());
          longs(connection.fromNanos(), connection.toNanos());
          CloseReason close = connection.close();
          ints(connection.resumed() ? 1 : 0, close == null ? 0 : 1);
          if (close != null) {
            put(close);
          }
          longs(connection.ageNanos());
        });
    each(
        client.gaps(),
        gap -> {
          longs(gap.atNanos());
          put(gap.reason());
        });
    each(client.epochs(), epoch -> ints(epoch.connection(), epoch.gaps()));
    each(
        client.arrivals(),
        spans -> each(spans, span -> ints(span.first(), span.end(), span.epoch())));
    each(
        client.delays(),
        delay -> longs(delay.wellUntilNanos(), delay.toNanos(), delay.longestSilenceNanos()));
    longs(client.unexpected());
    each(
        client.refusals(),
        refusal -> {
          put(refusal.node());
          put(refusal.reason());
          longs(refusal.fromNanos(), refusal.toNanos(), refusal.count(), refusal.ageNanos());
        });
    longs(client.corrupted());
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private static <T> List<T> list(ByteBuffer in, Supplier<T> element) {
    int size = in.getInt();
    List<T> list = new ArrayList<>(size);
    while (list.size() < size) {
      list.add(element.get());
    }
    return list;
  }

  private static CloseReason reason(ByteBuffer in) {
    int by = in.getInt();
    int code = in.getInt();
    return new CloseReason(
        by == ABSENT ? null : CLOSERS.get(by), code == ABSENT ? null : code, text(in));
  }

  private static String text(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private <T> void each(List<T> list, Consumer<T> element) {
    ints(list.size());
    list.forEach(element);
  }

  private void put(CloseReason reason) {
    ints(
        reason.by() == null ? ABSENT : CLOSERS.indexOf(reason.by()),
        requireNonNullElse(reason.code(), ABSENT));
    put(reason.text());
  }

  private void put(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    ints(bytes.length);
    withRoomFor(bytes.length).put(bytes);
  }

  private void ints(int... numbers) {
    for (int number : numbers) {
      withRoomFor(Integer.BYTES).putInt(number);
    }
  }

  private void longs(long... numbers) {
    for (long number : numbers) {
      withRoomFor(Long.BYTES).putLong(number);
    }
  }

  private ByteBuffer withRoomFor(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
