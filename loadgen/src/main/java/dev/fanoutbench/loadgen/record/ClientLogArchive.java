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
 * What the clients have written down and no longer need, kept on disk until the run is over, so
 * that the heap does not grow while latencies are measured. Thread-safe.
 */
public final class ClientLogArchive implements AutoCloseable {
  private final DiskSpool intervals = new DiskSpool("fanout-latencies");
  private final DiskSpool chapters = new DiskSpool("fanout-chapters");

  /** Belongs to the thread of {@link #chapters}. */
  private final ClientHistoryCodec codec = new ClientHistoryCodec();

  public ClientLogArchive() throws IOException {}

  /** Takes the histogram over. */
  void addLatencies(int second, Phase phase, Histogram nanos) {
    intervals.add(
        () ->
            ResultJson.MAPPER.writeValueAsBytes(
                new Interval(second, phase, LatencyLog.encode(nanos))));
  }

  public void addChapter(ClientHistory chapter) {
    chapters.add(() -> codec.write(chapter));
  }

  /** {@code start} is when the first message was due. */
  public LatencyLog latencies(Instant start) throws IOException {
    LatencyLog log = new LatencyLog(start);
    intervals.readBack(entry -> log.add(ResultJson.MAPPER.readValue(entry, Interval.class)));
    return log;
  }

  /** Each client's whole testimony, given its last chapter. */
  public List<ClientHistory> histories(List<ClientHistory> lastChapters) throws IOException {
    Map<Integer, List<ClientHistory>> earlier = new HashMap<>();
    chapters.readBack(
        entry -> {
          ClientHistory chapter = ClientHistoryCodec.read(entry);
          earlier.computeIfAbsent(chapter.client(), client -> new ArrayList<>()).add(chapter);
        });
    List<ClientHistory> whole = new ArrayList<>(lastChapters.size());
    for (ClientHistory last : lastChapters) {
      List<ClientHistory> own = earlier.remove(last.client());
      whole.add(own == null ? last : last.after(own));
    }
    return whole;
  }

  @Override
  public void close() {
    intervals.close();
    chapters.close();
  }
}
