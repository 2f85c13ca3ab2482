package dev.fanoutbench.testbed.load;

import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.reports.result.LatencyLog.Phase;
import dev.fanoutbench.testbed.ledger.Testimony;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;

/**
 * What the clients have written down and no longer need, kept on disk until the run is over, so
 * that the heap does not grow while latencies are measured. Thread-safe.
 */
final class Archive implements LatencyRecorder.Sink, AutoCloseable {
  private static final int HEAD_BYTES = 2 * Integer.BYTES;
  private static final List<Phase> PHASES = List.of(Phase.values());

  private final Spool seconds = new Spool("fanout-latencies");
  private final Spool chapters = new Spool("fanout-chapters");

  /** Belongs to the thread of {@link #chapters}. */
  private final TestimonyBytes codec = new TestimonyBytes();

  Archive() throws IOException {}

  @Override
  public void accept(int second, Phase phase, Histogram nanos) {
    seconds.add(
        () -> {
          byte[] histogram = LatencyLog.encode(nanos);
          return ByteBuffer.allocate(HEAD_BYTES + histogram.length)
              .putInt(second)
              .putInt(PHASES.indexOf(phase))
              .put(histogram)
              .array();
        });
  }

  void addChapter(Testimony chapter) {
    chapters.add(() -> codec.write(chapter));
  }

  /** {@code start} is when the first message was due. */
  LatencyLog latencies(Instant start) throws IOException {
    LatencyLog log = new LatencyLog(start);
    seconds.readBack(
        entry -> {
          ByteBuffer head = ByteBuffer.wrap(entry);
          byte[] histogram = Arrays.copyOfRange(entry, HEAD_BYTES, entry.length);
          log.add(head.getInt(), PHASES.get(head.getInt()), LatencyLog.decode(histogram));
        });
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
    seconds.close();
    chapters.close();
  }
}
