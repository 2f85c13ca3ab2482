package dev.fanoutbench.reports.view;

import java.util.List;

/**
 * The compressed {@link ClientTimeline timelines} of a result's clients, which the page
 * decompresses on demand.
 *
 * @param note a sentence that says which clients are included
 */
public record ClientTimelines(WorkloadTerms nouns, String note, List<OfRun> runs)
    implements PageSection {
  /**
   * The timelines of one run.
   *
   * @param id identifies the run in links and in {@code explain --run}
   * @param complete whether every client of the run is included
   */
  public record OfRun(String id, String heading, boolean complete, List<Chunk> chunks) {}

  /**
   * Timelines that are compressed together.
   *
   * @param lowest the lowest client number in the chunk
   * @param data Base64 of a gzipped JSON object that maps client numbers to timelines
   */
  public record Chunk(int lowest, int highest, String data) {}

  /** Returns the in-page link to a client's timeline in one run. */
  public static String link(int client, String runId) {
    return "#client-" + client + "/" + runId;
  }

  @Override
  public String title() {
    return "One " + nouns.row() + "'s timeline";
  }

  @Override
  public boolean isEmpty() {
    return runs.stream().allMatch(run -> run.chunks.isEmpty());
  }
}
