package dev.fanoutbench.reports.view;

import dev.fanoutbench.checker.result.History.Fate;
import dev.fanoutbench.checker.result.LossCause;
import dev.fanoutbench.reports.result.RunResult;
import java.util.List;

/** The nouns that a report uses for a workload: messages and clients, or jobs and entities. */
public enum WorkloadTerms {
  MESSAGES("message", "client", "clients"),
  JOBS("job", "entity", "entities");

  private final String item;
  private final String row;
  private final String rows;

  WorkloadTerms(String item, String row, String rows) {
    this.item = item;
    this.row = row;
    this.rows = rows;
  }

  public static WorkloadTerms of(List<RunResult> runs) {
    return runs.stream().anyMatch(run -> run.jobs() != null) ? JOBS : MESSAGES;
  }

  public String item() {
    return item;
  }

  public String items() {
    return item + "s";
  }

  /** Returns the noun for a row of the delivery map: "client" or "entity". */
  public String row() {
    return row;
  }

  public String rows() {
    return rows;
  }

  /** Returns the sentence that explains the times in a timeline. */
  public String timesNote() {
    return "Times run from the start of warm-up, and "
        + items()
        + " stand at the time they were due.";
  }

  public List<LossCause> causes() {
    return this == JOBS ? LossCause.OF_JOBS : LossCause.OF_MESSAGES;
  }

  /** Returns the workload's possible fates, from the mildest to the worst. */
  public List<Fate> fates() {
    return this == JOBS
        ? List.of(
            Fate.DONE,
            Fate.DUPLICATED,
            Fate.OUT_OF_ORDER,
            Fate.PENDING,
            Fate.DEAD_LETTERED,
            Fate.LOST_SILENTLY)
        : List.of(
            Fate.LIVE,
            Fate.REPLAYED,
            Fate.DUPLICATED,
            Fate.OUT_OF_ORDER,
            Fate.LOST_AND_TOLD,
            Fate.LOST_SILENTLY);
  }

  /** Returns the words for a fate, which complete "they were…". */
  public String phrase(Fate fate) {
    return switch (fate) {
      case DONE -> "done once";
      case PENDING -> "still pending";
      case DEAD_LETTERED -> "dead-lettered";
      case DUPLICATED -> this == JOBS ? "done again" : "duplicated";
      case LOST_SILENTLY -> this == JOBS ? "lost" : "lost silently";
      case LIVE, REPLAYED, OUT_OF_ORDER, LOST_AND_TOLD -> fate.toString().replace('_', ' ');
    };
  }
}
