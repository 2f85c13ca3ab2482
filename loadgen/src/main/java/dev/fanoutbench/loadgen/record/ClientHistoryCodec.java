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
import dev.fanoutbench.checker.history.Stay;
import dev.fanoutbench.checker.result.History.Closer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Encodes a client's history in binary. The merge of shard results reads each history three times,
 * and JSON would take half of its time.
 */
public final class ClientHistoryCodec {
  private static final int ABSENT = -1;
  private static final List<Closer> CLOSERS = List.of(Closer.values());

  private ByteBuffer buffer = ByteBuffer.allocate(1 << 10);

  public static ClientHistory read(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int client = in.getInt();
    int room = in.getInt();
    List<Connection> connections = readConnections(in);
    return new ClientHistory(
        client,
        room,
        connections,
        readList(in, () -> new Gap(in.getLong(), readText(in))),
        readList(in, () -> new Epoch(in.getInt(), in.getInt())),
        readList(in, () -> readList(in, () -> new Span(in.getInt(), in.getInt(), in.getInt()))),
        readList(in, () -> new Delay(in.getLong(), in.getLong(), in.getLong())),
        in.getLong(),
        readList(
            in,
            () ->
                new ConnectionFailure(
                    readText(in),
                    readReason(in),
                    in.getLong(),
                    in.getLong(),
                    in.getLong(),
                    in.getLong())),
        in.getLong(),
        new Stay(in.getInt(), in.getLong(), in.getLong(), in.getLong(), in.getLong()),
        in.getInt() == 1 ? connections : readConnections(in));
  }

  public byte[] write(ClientHistory client) {
    buffer.clear();
    putInts(client.client(), client.room());
    putList(client.connections(), this::put);
    putList(
        client.gaps(),
        gap -> {
          putLongs(gap.atNanos());
          put(gap.reason());
        });
    putList(client.epochs(), epoch -> putInts(epoch.connection(), epoch.gaps()));
    putList(
        client.arrivals(),
        spans -> putList(spans, span -> putInts(span.first(), span.end(), span.epoch())));
    putList(
        client.delays(),
        delay -> putLongs(delay.onTimeUntilNanos(), delay.toNanos(), delay.longestSilenceNanos()));
    putLongs(client.unexpected());
    putList(
        client.refusals(),
        refusal -> {
          put(refusal.node());
          put(refusal.reason());
          putLongs(refusal.fromNanos(), refusal.toNanos(), refusal.count(), refusal.ageNanos());
        });
    putLongs(client.corrupted());
    Stay stay = client.stay();
    putInts(stay.number());
    putLongs(
        stay.optionalFromNanos(), stay.owedFromNanos(), stay.owedToNanos(), stay.optionalToNanos());
    boolean ownsSockets = client.sockets().equals(client.connections());
    putInts(ownsSockets ? 1 : 0);
    if (!ownsSockets) {
      putList(client.sockets(), this::put);
    }
    return Arrays.copyOf(buffer.array(), buffer.position());
  }

  private static <T> List<T> readList(ByteBuffer in, Supplier<T> element) {
    int size = in.getInt();
    List<T> list = new ArrayList<>(size);
    while (list.size() < size) {
      list.add(element.get());
    }
    return list;
  }

  private static List<Connection> readConnections(ByteBuffer in) {
    return readList(
        in,
        () ->
            new Connection(
                readText(in),
                in.getLong(),
                in.getLong(),
                in.getInt() == 1,
                in.getInt() == 1 ? readReason(in) : null,
                in.getLong()));
  }

  private static CloseReason readReason(ByteBuffer in) {
    int by = in.getInt();
    int code = in.getInt();
    return new CloseReason(
        by == ABSENT ? null : CLOSERS.get(by), code == ABSENT ? null : code, readText(in));
  }

  private static String readText(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return new String(bytes, UTF_8);
  }

  private <T> void putList(List<T> list, Consumer<T> element) {
    putInts(list.size());
    list.forEach(element);
  }

  private void put(Connection connection) {
    put(connection.node());
    putLongs(connection.fromNanos(), connection.toNanos());
    CloseReason close = connection.close();
    putInts(connection.resumed() ? 1 : 0, close == null ? 0 : 1);
    if (close != null) {
      put(close);
    }
    putLongs(connection.ageNanos());
  }

  private void put(CloseReason reason) {
    putInts(
        reason.by() == null ? ABSENT : CLOSERS.indexOf(reason.by()),
        requireNonNullElse(reason.code(), ABSENT));
    put(reason.text());
  }

  private void put(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    putInts(bytes.length);
    ensureRemaining(bytes.length).put(bytes);
  }

  private void putInts(int... numbers) {
    for (int number : numbers) {
      ensureRemaining(Integer.BYTES).putInt(number);
    }
  }

  private void putLongs(long... numbers) {
    for (long number : numbers) {
      ensureRemaining(Long.BYTES).putLong(number);
    }
  }

  private ByteBuffer ensureRemaining(int bytes) {
    if (buffer.remaining() < bytes) {
      buffer = ByteBuffer.allocate(2 * buffer.capacity() + bytes).put(buffer.flip());
    }
    return buffer;
  }
}
