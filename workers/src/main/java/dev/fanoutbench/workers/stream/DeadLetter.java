package dev.fanoutbench.workers.stream;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** An entry of a dead-letter stream: five fields about the failure, and then those of the job. */
public record DeadLetter(StreamEntry entry) {
  /** The field of a requeued job that holds its original entry ID. */
  public static final String FIRST_ID = "requeued:id";

  /** The field of a requeued job that names its group. Other groups have had the job already. */
  public static final String FOR_GROUP = "requeued:group";

  private static final String ID = "dead:id";
  private static final String GROUP = "dead:group";
  private static final int HEADER_ELEMENTS = 10;
  private static final int MAX_ERROR_CHARS = 1000;

  public static List<byte[]> pairsOf(StreamEntry job, String group, int deliveries, String error) {
    return StreamEntry.pairsOf(
        ID,
        job.id(),
        GROUP,
        group,
        "dead:deliveries",
        deliveries,
        "dead:error",
        error.substring(0, Math.min(error.length(), MAX_ERROR_CHARS)),
        "dead:time",
        Instant.now(),
        job.pairs());
  }

  /** Parses an entry as a dead letter. Empty if no worker wrote the entry. */
  public static Optional<DeadLetter> of(StreamEntry entry) {
    return Optional.of(entry)
        .filter(
            each ->
                each.pairs().size() > HEADER_ELEMENTS
                    && each.text(ID).isPresent()
                    && each.text(GROUP).isPresent())
        .map(DeadLetter::new);
  }

  public String group() {
    return entry.text(GROUP).orElseThrow();
  }

  /** Returns the fields with which the job is added to its stream again. */
  public List<byte[]> requeued() {
    StreamEntry job =
        new StreamEntry(
            entry.text(ID).orElseThrow(),
            entry.pairs().subList(HEADER_ELEMENTS, entry.pairs().size()));
    return job.text(FIRST_ID).isPresent()
        ? job.pairs()
        : StreamEntry.pairsOf(job.pairs(), FIRST_ID, job.id(), FOR_GROUP, group());
  }
}
