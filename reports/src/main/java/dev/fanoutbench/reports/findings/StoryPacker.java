package dev.fanoutbench.reports.findings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fanoutbench.reports.files.Json;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.page.Nouns;
import dev.fanoutbench.reports.page.Numbers;
import dev.fanoutbench.reports.page.Stories;
import dev.fanoutbench.reports.page.Story;
import dev.fanoutbench.reports.result.History;
import dev.fanoutbench.reports.result.Result;
import dev.fanoutbench.reports.result.Run;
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
final class StoryPacker {
  private static final int MAX_MEGABYTES = 3;

  /** Of JSON, before compression. The page unpacks one chunk of each run to show a client. */
  private static final int CHUNK_CHARS = 256 << 10;

  /** Stories count as if they compressed no better than this, which bounds the work on them. */
  private static final int MAX_RATIO = 32;

  private final StoryWriter writer;
  private final Set<Integer> linked;
  private final long shareBytes;
  private final List<Stories.Chunk> chunks = new ArrayList<>();
  private final StringBuilder json = new StringBuilder();
  private IntSummaryStatistics numbers = new IntSummaryStatistics();
  private long usedBytes;
  private int lowestLeftOut = Integer.MAX_VALUE;

  private StoryPacker(StoryWriter writer, Set<Integer> linked, long shareBytes) {
    this.writer = writer;
    this.linked = linked;
    this.shareBytes = shareBytes;
  }

  /** What one run leaves of its share goes to the runs after it. */
  static Stories of(Result result, ResultFolder folder) throws IOException {
    List<RunTables.Victim> worst = new RunTables(result).worstServed();
    List<Stories.OfRun> runs = new ArrayList<>();
    long freeBytes = MAX_MEGABYTES * 1_000_000L;
    int lowestLeftOut = Integer.MAX_VALUE;
    for (Run run : result.runs()) {
      StoryPacker packer =
          new StoryPacker(
              new StoryWriter(result, run),
              Set.copyOf(
                  worst.stream()
                      .filter(victim -> victim.run().folder().equals(run.folder()))
                      .map(victim -> victim.client().client())
                      .toList()),
              Math.max(1, freeBytes / (result.runs().size() - runs.size())));
      folder.readHistory(run, packer::add);
      packer.endChunk();
      freeBytes -= packer.usedBytes;
      lowestLeftOut = Math.min(lowestLeftOut, packer.lowestLeftOut);
      runs.add(
          new Stories.OfRun(
              StoryWriter.id(run),
              packer.writer.heading(),
              packer.lowestLeftOut == Integer.MAX_VALUE,
              packer.chunks));
    }
    Nouns nouns = Nouns.of(result.runs());
    return new Stories(nouns, note(lowestLeftOut, nouns), runs);
  }

  private static String note(int lowestLeftOut, Nouns nouns) {
    return lowestLeftOut == Integer.MAX_VALUE
        ? "Every %s of every run is in this page. In a terminal:".formatted(nouns.row())
        : "This page has room for up to %s MB of stories. It holds the worst-served %s, and in every run those with a number below %s. For any other:"
            .formatted(MAX_MEGABYTES, nouns.rows(), Numbers.count(lowestLeftOut));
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
          .append(Json.MAPPER.writeValueAsString(writer.story(client, Story.MAX_EVENTS)));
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
    chunks.add(new Stories.Chunk(numbers.getMin(), numbers.getMax(), data));
    usedBytes += Math.max(data.length(), json.length() / MAX_RATIO);
    json.setLength(0);
    numbers = new IntSummaryStatistics();
  }
}
