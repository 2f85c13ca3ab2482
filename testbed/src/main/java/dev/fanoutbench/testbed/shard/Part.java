package dev.fanoutbench.testbed.shard;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.fanoutbench.reports.files.QuickGzip;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Pace;
import dev.fanoutbench.testbed.load.Venue;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.HdrHistogram.Histogram;

/**
 * All that one shard wrote down, packed: a summary, and then its clients in order. It holds no
 * count, since only the publishes and sightings of all shards tell what a client was owed.
 */
final class Part {
  private static final ObjectMapper MAPPER = mapper();

  /** All but the clients. Histograms are in HdrHistogram's own encoding. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Summary(
      boolean valid,
      List<String> remarks,
      List<PublishLog.Extract> publishes,
      List<Second> latencies,
      byte[] lag,
      double busyShare) {
    Pace pace() {
      return new Pace(decode(lag), busyShare);
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Second(int second, LatencyLog.Phase phase, byte[] histogram) {
    Histogram nanos() {
      return decode(histogram);
    }
  }

  private final byte[] bytes;

  Part(byte[] bytes) {
    this.bytes = bytes;
  }

  static byte[] pack(Load.Logs logs, Venue venue) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (JsonGenerator out = MAPPER.createGenerator(new QuickGzip(packed))) {
      MAPPER.writeValue(out, summarize(logs, venue));
      for (Testimony client : logs.clients()) {
        MAPPER.writeValue(out, client);
      }
    }
    return packed.toByteArray();
  }

  Summary summary() throws IOException {
    try (JsonParser in = open()) {
      return MAPPER.readValue(in, Summary.class);
    }
  }

  /** Unpacks them one at a time. */
  Iterator<Testimony> clients() {
    try {
      JsonParser in = open();
      in.nextToken();
      in.skipChildren().clearCurrentToken();
      return MAPPER.readValues(in, Testimony.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonParser open() throws IOException {
    return MAPPER.createParser(new GZIPInputStream(new ByteArrayInputStream(bytes), 8 << 10));
  }

  private static Summary summarize(Load.Logs logs, Venue venue) {
    List<Second> seconds = new ArrayList<>();
    for (int second : logs.latencies().seconds()) {
      for (LatencyLog.Phase phase : LatencyLog.Phase.values()) {
        Histogram nanos = logs.latencies().in(second, phase);
        if (nanos.getTotalCount() > 0) {
          seconds.add(new Second(second, phase, encode(nanos)));
        }
      }
    }
    return new Summary(
        venue.remarks().valid(),
        venue.remarks().all(),
        IntStream.range(0, venue.schedule().tracks())
            .filter(venue.hand()::publishes)
            .mapToObj(logs.publishes()::extract)
            .toList(),
        seconds,
        encode(logs.pace().lagNanos()),
        logs.pace().busyShare());
  }

  private static byte[] encode(Histogram histogram) {
    ByteBuffer buffer = ByteBuffer.allocate(histogram.getNeededByteBufferCapacity());
    int length = histogram.encodeIntoByteBuffer(buffer);
    return Arrays.copyOf(buffer.array(), length);
  }

  private static Histogram decode(byte[] encoded) {
    return Histogram.decodeFromByteBuffer(ByteBuffer.wrap(encoded), 0);
  }

  /** Without the names of fields, a client takes a third of the bytes. */
  private static ObjectMapper mapper() {
    ObjectMapper mapper = new ObjectMapper().disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
    Stream.concat(Stream.of(Testimony.class), Stream.of(Testimony.class.getDeclaredClasses()))
        .forEach(
            type ->
                mapper
                    .configOverride(type)
                    .setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.ARRAY)));
    return mapper;
  }
}
