package dev.fanoutbench.testbed.shard;

import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.files.QuickGzip;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.OrderGraph;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Pace;
import dev.fanoutbench.testbed.load.TestimonyBytes;
import dev.fanoutbench.testbed.load.Venue;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/**
 * All that one shard wrote down, packed: a summary, its order graph, and then its clients in order.
 * It holds no count, since only the publishes and sightings of all shards tell what a client was
 * owed.
 */
final class Part {

  /** All but the clients. Histograms are in HdrHistogram's own encoding. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Summary(
      boolean valid,
      List<String> remarks,
      List<PublishLog.Extract> publishes,
      List<LatencyLog.Interval> latencies,
      byte[] lag,
      double busyShare,
      List<List<ConnectionFailure>> publisherFailures) {
    Pace pace() {
      return new Pace(LatencyLog.decode(lag), busyShare);
    }
  }

  private final byte[] bytes;

  Part(byte[] bytes) {
    this.bytes = bytes;
  }

  static byte[] pack(Load.Logs logs, Venue venue) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(new BufferedOutputStream(new QuickGzip(packed)))) {
      writeRecord(out, Json.MAPPER.writeValueAsBytes(summarize(logs, venue)));
      OrderGraph orders = logs.orders();
      writeRecord(out, toBytes(orders == null ? new int[0] : orders.toRecords()));
      TestimonyBytes codec = new TestimonyBytes();
      for (Testimony client : logs.clients()) {
        writeRecord(out, codec.write(client));
      }
    }
    return packed.toByteArray();
  }

  Summary summary() throws IOException {
    try (DataInputStream in = open()) {
      return Json.MAPPER.readValue(readRecord(in), Summary.class);
    }
  }

  /** For {@link OrderGraph#addAll}. */
  int[] orders() throws IOException {
    IntBuffer saved = ByteBuffer.wrap(ordersRecord()).asIntBuffer();
    int[] numbers = new int[saved.remaining()];
    saved.get(numbers);
    return numbers;
  }

  private static byte[] toBytes(int[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    bytes.asIntBuffer().put(numbers);
    return bytes.array();
  }

  private byte[] ordersRecord() throws IOException {
    try (DataInputStream in = open()) {
      in.skipNBytes(in.readInt());
      return readRecord(in);
    }
  }

  /** Each call of the result unpacks the next one. */
  Supplier<Testimony> clients() {
    try {
      DataInputStream in = open();
      in.skipNBytes(in.readInt());
      in.skipNBytes(in.readInt());
      return () -> nextClient(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataInputStream open() throws IOException {
    return new DataInputStream(
        new BufferedInputStream(new GZIPInputStream(new ByteArrayInputStream(bytes), 8 << 10)));
  }

  private static Testimony nextClient(DataInputStream in) {
    try {
      return TestimonyBytes.read(readRecord(in));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void writeRecord(DataOutputStream out, byte[] record) throws IOException {
    out.writeInt(record.length);
    out.write(record);
  }

  private static byte[] readRecord(DataInputStream in) throws IOException {
    return in.readNBytes(in.readInt());
  }

  private static Summary summarize(Load.Logs logs, Venue venue) {
    return new Summary(
        venue.remarks().valid(),
        venue.remarks().all(),
        IntStream.range(0, venue.schedule().tracks())
            .filter(venue.hand()::publishes)
            .mapToObj(logs.publishes()::extract)
            .toList(),
        logs.latencies().intervals(),
        LatencyLog.encode(logs.pace().lagNanos()),
        logs.pace().busyShare(),
        logs.publisherFailures());
  }
}
