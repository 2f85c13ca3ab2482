package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.client.LoadContext;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.record.ClientHistoryCodec;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.reports.files.FastGzipOutputStream;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.result.CompressionUse;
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
 * Everything that one shard recorded, compressed: a summary, its order graph, and then its clients'
 * histories in order. It holds no counts, because what a client was owed depends on the publishes
 * and arrivals of all shards.
 */
final class ShardResult {

  /** Everything but the histories and the order graph. Histograms use HdrHistogram's encoding. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Summary(
      boolean valid,
      List<String> warnings,
      List<PublishLog.TrackOutcomes> publishes,
      List<LatencyLog.Interval> latencies,
      byte[] lag,
      double busyShare,
      List<List<ConnectionFailure>> publisherFailures,
      CompressionUse compression) {
    PacingStatistics pacing() {
      return new PacingStatistics(LatencyLog.decode(lag), busyShare);
    }
  }

  private final byte[] bytes;

  ShardResult(byte[] bytes) {
    this.bytes = bytes;
  }

  static byte[] pack(LoadGenerator.Logs logs, LoadContext context) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var out =
        new DataOutputStream(new BufferedOutputStream(new FastGzipOutputStream(packed)))) {
      writeRecord(out, ResultJson.MAPPER.writeValueAsBytes(summarize(logs, context)));
      OrderGraph graph = logs.orderGraph();
      writeRecord(out, toBytes(graph == null ? new int[0] : graph.toRecords()));
      ClientHistoryCodec codec = new ClientHistoryCodec();
      for (ClientHistory client : logs.clients()) {
        writeRecord(out, codec.write(client));
      }
    }
    return packed.toByteArray();
  }

  Summary summary() throws IOException {
    try (DataInputStream in = open()) {
      return ResultJson.MAPPER.readValue(readRecord(in), Summary.class);
    }
  }

  /** Returns the order graph's records, for {@link OrderGraph#addAll}. */
  int[] orderGraph() throws IOException {
    IntBuffer saved = ByteBuffer.wrap(orderGraphRecord()).asIntBuffer();
    int[] numbers = new int[saved.remaining()];
    saved.get(numbers);
    return numbers;
  }

  private static byte[] toBytes(int[] numbers) {
    ByteBuffer bytes = ByteBuffer.allocate(numbers.length * Integer.BYTES);
    bytes.asIntBuffer().put(numbers);
    return bytes.array();
  }

  private byte[] orderGraphRecord() throws IOException {
    try (DataInputStream in = open()) {
      in.skipNBytes(in.readInt());
      return readRecord(in);
    }
  }

  /** Returns a supplier that decodes the next client's history on each call. */
  Supplier<ClientHistory> clients() {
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

  private static ClientHistory nextClient(DataInputStream in) {
    try {
      return ClientHistoryCodec.read(readRecord(in));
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

  private static Summary summarize(LoadGenerator.Logs logs, LoadContext context) {
    return new Summary(
        context.diagnostics().valid(),
        context.diagnostics().warnings(),
        IntStream.range(0, context.schedule().tracks())
            .filter(context.slice()::publishes)
            .mapToObj(logs.publishes()::exportTrack)
            .toList(),
        logs.latencies().intervals(),
        LatencyLog.encode(logs.pacing().lagNanos()),
        logs.pacing().busyShare(),
        logs.publisherFailures(),
        logs.compression());
  }
}
