package dev.fanoutbench.loadgen.record;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.checker.result.LatencyLog.Interval;
import dev.fanoutbench.checker.result.LatencyLog.Phase;
import dev.fanoutbench.reports.files.ResultJson;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * Keeps finished history segments and latency histograms on disk until the run is over, so that the
 * heap does not grow while latencies are measured. Thread-safe.
 */
public final class ClientLogArchive implements AutoCloseable {
  private final DiskSpool intervals = new DiskSpool("fanout-latencies");
  private final DiskSpool segments = new DiskSpool("fanout-chapters");

  /** Belongs to the thread of {@link #segments}. */
  private final ClientHistoryCodec codec = new ClientHistoryCodec();

  public ClientLogArchive() throws IOException {}

  /** Stores one second's latencies, and takes ownership of the histogram. */
  void addLatencies(int second, Phase phase, Histogram nanos) {
    intervals.add(
        () ->
            ResultJson.MAPPER.writeValueAsBytes(
                new Interval(second, phase, LatencyLog.encode(nanos))));
  }

  public void addSegment(ClientHistory segment) {
    segments.add(() -> codec.write(segment));
  }

  /** Reads the latencies back. {@code start} is when the first message was due. */
  public LatencyLog latencies(Instant start) throws IOException {
    LatencyLog log = new LatencyLog(start);
    intervals.readBack(entry -> log.add(ResultJson.MAPPER.readValue(entry, Interval.class)));
    return log;
  }

  /** Returns each subscription's whole history, by joining its stored segments to its last one. */
  public List<ClientHistory> histories(List<ClientHistory> lastSegments) throws IOException {
    Map<List<Integer>, List<ClientHistory>> earlier = new HashMap<>();
    segments.readBack(
        entry -> {
          ClientHistory segment = ClientHistoryCodec.read(entry);
          earlier.computeIfAbsent(keyOf(segment), key -> new ArrayList<>()).add(segment);
        });
    List<ClientHistory> whole = new ArrayList<>(lastSegments.size());
    for (ClientHistory last : lastSegments) {
      List<ClientHistory> stored = earlier.remove(keyOf(last));
      whole.add(stored == null ? last : last.withEarlierSegments(stored));
    }
    return whole;
  }

  private static List<Integer> keyOf(ClientHistory segment) {
    return List.of(segment.client(), segment.stay().number());
  }

  @Override
  public void close() {
    intervals.close();
    segments.close();
  }
}
