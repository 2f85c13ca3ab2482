package dev.fanoutbench.reports.view;

import java.util.List;

/**
 * The {@link ClientTimeline stories} of a result's clients, compressed, from which the page opens
 * any one.
 *
 * @param note which clients are included
 */
public record ClientTimelines(CountNouns nouns, String note, List<OfRun> runs)
    implements PageSection {
  /**
   * The stories of one run.
   *
   * @param id names the run in a link, and to {@code explain --run}
   * @param complete whether every client of the run is included
   */
  public record OfRun(String id, String heading, boolean complete, List<Chunk> chunks) {}

  /**
   * Stories that are unpacked together.
   *
   * @param lowest no client in it has a lower number
   * @param data Base64 of gzip of a JSON object that has a story for each client's number
   */
  public record Chunk(int lowest, int highest, String data) {}

  /** The link, within the page, to a client's story in one run. */
  public static String link(int client, String runId) {
    return "#client-" + client + "/" + runId;
  }

  @Override
  public String title() {
    return "One " + nouns.row() + "'s story";
  }

  @Override
  public boolean isEmpty() {
    return runs.stream().allMatch(run -> run.chunks.isEmpty());
  }
}
