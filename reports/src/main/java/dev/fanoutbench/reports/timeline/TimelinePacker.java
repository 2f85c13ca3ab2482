package dev.fanoutbench.reports.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.checker.result.History;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.files.ResultJson;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.result.ScenarioResult;
import dev.fanoutbench.reports.summary.AffectedClient;
import dev.fanoutbench.reports.view.ClientTimeline;
import dev.fanoutbench.reports.view.ClientTimelines;
import dev.fanoutbench.reports.view.CountNouns;
import dev.fanoutbench.reports.view.NumberFormats;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;

/**
 * Compresses the stories of one run for the page: its clients in their order until the run's share
 * of the page is used up, and after that only those to which the page links.
 */
public final class TimelinePacker {
  private static final int MAX_MEGABYTES = 3;

  /** Of JSON, before compression. The page unpacks one chunk of each run to show a client. */
  private static final int CHUNK_CHARS = 256 << 10;

  /** Stories count as if they compressed no better than this, which bounds the work on them. */
  private static final int MAX_RATIO = 32;

  private final TimelineBuilder writer;
  private final Set<Integer> linked;
  private final long shareBytes;
  private final List<ClientTimelines.Chunk> chunks = new ArrayList<>();
  private final StringBuilder json = new StringBuilder();
  private IntSummaryStatistics numbers = new IntSummaryStatistics();
  private long usedBytes;
  private int lowestLeftOut = Integer.MAX_VALUE;

  private TimelinePacker(TimelineBuilder writer, Set<Integer> linked, long shareBytes) {
    this.writer = writer;
    this.linked = linked;
    this.shareBytes = shareBytes;
  }

  /** What one run leaves of its share goes to the runs after it. */
  public static ClientTimelines of(ScenarioResult result, ResultFolder folder) throws IOException {
    List<AffectedClient> worst = AffectedClient.worstOf(result);
    List<ClientTimelines.OfRun> runs = new ArrayList<>();
    long freeBytes = MAX_MEGABYTES * 1_000_000L;
    int lowestLeftOut = Integer.MAX_VALUE;
    for (RunResult run : result.runs()) {
      TimelinePacker packer =
          new TimelinePacker(
              new TimelineBuilder(result, run),
              Set.copyOf(
                  worst.stream()
                      .filter(affected -> affected.run().folder().equals(run.folder()))
                      .map(affected -> affected.client().client())
                      .toList()),
              Math.max(1, freeBytes / (result.runs().size() - runs.size())));
      folder.readHistory(run, packer::add);
      packer.endChunk();
      freeBytes -= packer.usedBytes;
      lowestLeftOut = Math.min(lowestLeftOut, packer.lowestLeftOut);
      runs.add(
          new ClientTimelines.OfRun(
              TimelineBuilder.id(run),
              packer.writer.heading(),
              packer.lowestLeftOut == Integer.MAX_VALUE,
              packer.chunks));
    }
    CountNouns nouns = CountNouns.of(result.runs());
    return new ClientTimelines(nouns, note(lowestLeftOut, nouns), runs);
  }

  private static String note(int lowestLeftOut, CountNouns nouns) {
    return lowestLeftOut == Integer.MAX_VALUE
        ? "Every %s of every run is in this page. In a terminal:".formatted(nouns.row())
        : "This page has room for up to %s MB of stories. It holds the worst-served %s, and in every run those with a number below %s. For any other:"
            .formatted(MAX_MEGABYTES, nouns.rows(), NumberFormats.count(lowestLeftOut));
  }

  private void add(History.Client client) {
    if (usedBytes >= shareBytes && !linked.contains(client.client())) {
      lowestLeftOut = Math.min(lowestLeftOut, client.client());
      return;
    }
    try {
      json.append(json.isEmpty() ? "{\"" : ",\"")
          .append(client.client())
          .append("\":")
          .append(
              ResultJson.MAPPER.writeValueAsString(
                  writer.timeline(client, ClientTimeline.MAX_EVENTS)));
      numbers.accept(client.client());
      // A small share needs small chunks, or the last one would exceed it by much.
      if (json.length() >= Math.min(CHUNK_CHARS, 4 * shareBytes)) {
        endChunk();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void endChunk() throws IOException {
    if (json.isEmpty()) {
      return;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(bytes)) {
      gzip.write(json.append('}').toString().getBytes(UTF_8));
    }
    String data = Base64.getEncoder().encodeToString(bytes.toByteArray());
    chunks.add(new ClientTimelines.Chunk(numbers.getMin(), numbers.getMax(), data));
    usedBytes += Math.max(data.length(), json.length() / MAX_RATIO);
    json.setLength(0);
    numbers = new IntSummaryStatistics();
  }
}
