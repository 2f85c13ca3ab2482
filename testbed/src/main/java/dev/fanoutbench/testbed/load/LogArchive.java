package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.LatencyLog.Interval;
import dev.fanoutbench.reports.result.LatencyLog.Phase;
import dev.fanoutbench.testbed.ledger.Testimony;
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
final class LogArchive implements AutoCloseable {
  private final Spool intervals = new Spool("fanout-latencies");
  private final Spool chapters = new Spool("fanout-chapters");

  /** Belongs to the thread of {@link #chapters}. */
  private final TestimonyBytes codec = new TestimonyBytes();

  LogArchive() throws IOException {}

  /** Takes the histogram over. */
  void addLatencies(int second, Phase phase, Histogram nanos) {
    intervals.add(
        () -> Json.MAPPER.writeValueAsBytes(new Interval(second, phase, LatencyLog.encode(nanos))));
  }

  void addChapter(Testimony chapter) {
    chapters.add(() -> codec.write(chapter));
  }

  /** {@code start} is when the first message was due. */
  LatencyLog latencies(Instant start) throws IOException {
    LatencyLog log = new LatencyLog(start);
    intervals.readBack(entry -> log.add(Json.MAPPER.readValue(entry, Interval.class)));
    return log;
  }

  /** Each client's whole testimony, given its last chapter. */
  List<Testimony> testimonies(List<Testimony> lastChapters) throws IOException {
    Map<Integer, List<Testimony>> earlier = new HashMap<>();
    chapters.readBack(
        entry -> {
          Testimony chapter = TestimonyBytes.read(entry);
          earlier.computeIfAbsent(chapter.client(), client -> new ArrayList<>()).add(chapter);
        });
    List<Testimony> whole = new ArrayList<>(lastChapters.size());
    for (Testimony last : lastChapters) {
      List<Testimony> own = earlier.remove(last.client());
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
