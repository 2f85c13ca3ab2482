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
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.WorkloadTerms;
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
 * Compresses the timelines of one run for the page. Clients are included in order until the run's
 * size budget is used up, and after that only if the page links to them.
 */
public final class TimelinePacker {
  private static final int MAX_MEGABYTES = 3;

  /** A chunk's size before compression. The page unpacks one chunk per run to show a client. */
  private static final int CHUNK_CHARS = 256 << 10;

  /** The highest compression ratio credited to the budget, which bounds the work of packing. */
  private static final int MAX_RATIO = 32;

  private final TimelineBuilder builder;
  private final Set<Integer> linked;
  private final long budgetBytes;
  private final List<ClientTimelines.Chunk> chunks = new ArrayList<>();
  private final StringBuilder json = new StringBuilder();
  private IntSummaryStatistics clientNumbers = new IntSummaryStatistics();
  private long usedBytes;
  private int lowestLeftOut = Integer.MAX_VALUE;

  private TimelinePacker(TimelineBuilder builder, Set<Integer> linked, long budgetBytes) {
    this.builder = builder;
    this.linked = linked;
    this.budgetBytes = budgetBytes;
  }

  /** Packs all runs. The budget that one run leaves unused goes to the runs after it. */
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
      folder.readHistoryByClient(run, packer::add);
      packer.endChunk();
      freeBytes -= packer.usedBytes;
      lowestLeftOut = Math.min(lowestLeftOut, packer.lowestLeftOut);
      runs.add(
          new ClientTimelines.OfRun(
              TimelineBuilder.runId(run),
              packer.builder.heading(),
              packer.lowestLeftOut == Integer.MAX_VALUE,
              packer.chunks));
    }
    WorkloadTerms nouns = WorkloadTerms.of(result.runs());
    return new ClientTimelines(nouns, note(lowestLeftOut, nouns), runs);
  }

  private static String note(int lowestLeftOut, WorkloadTerms nouns) {
    return lowestLeftOut == Integer.MAX_VALUE
        ? "Every %s of every run is in this page. In a terminal:".formatted(nouns.row())
        : "This page has room for up to %s MB of timelines. It holds the worst-served %s, and in every run those with a number below %s. For any other:"
            .formatted(MAX_MEGABYTES, nouns.rows(), NumberFormats.count(lowestLeftOut));
  }

  private void add(List<History.Client> subscriptions) {
    History.Client client = subscriptions.get(0);
    if (usedBytes >= budgetBytes && !linked.contains(client.client())) {
      lowestLeftOut = Math.min(lowestLeftOut, client.client());
      return;
    }
    try {
      json.append(json.isEmpty() ? "{\"" : ",\"")
          .append(client.client())
          .append("\":")
          .append(
              ResultJson.MAPPER.writeValueAsString(
                  builder.timeline(subscriptions, ClientTimeline.MAX_EVENTS)));
      clientNumbers.accept(client.client());
      // A small budget needs small chunks, or the last chunk would exceed it by much.
      if (json.length() >= Math.min(CHUNK_CHARS, 4 * budgetBytes)) {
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
    chunks.add(new ClientTimelines.Chunk(clientNumbers.getMin(), clientNumbers.getMax(), data));
    usedBytes += Math.max(data.length(), json.length() / MAX_RATIO);
    json.setLength(0);
    clientNumbers = new IntSummaryStatistics();
  }
}
