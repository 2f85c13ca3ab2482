package dev.fanoutbench.reports.page;

import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import dev.fanoutbench.reports.summary.VariantRuns;
import dev.fanoutbench.reports.view.Table;
import dev.fanoutbench.reports.view.Table.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Describes each variant in one line, for a reader who has only the report. */
final class VariantDescriptions {
  static final String OWED_MESSAGES =
      "Owed: each message that was acknowledged or that any client saw, once for every client of its room, warm-up included.";
  static final String OWED_JOBS =
      "Owed: each job that its producer acknowledged or committed, or that showed up anywhere, warm-up included.";

  private static final Set<String> DESIGNS = Set.of("strategy", "target", "worker");

  private static final Map<String, String> STRATEGIES =
      Map.of(
          "pubsub",
          "Redis Pub/Sub, which keeps nothing for a client or node that is away",
          "pubsub-sharded",
          "Sharded Pub/Sub, which keeps nothing for a client or node that is away",
          "streams",
          "A Redis stream for each room, from which a client resumes at its cursor",
          "streams-replicated",
          "As streams, but nothing is acknowledged or delivered before a replica has it",
          "streams-group",
          "A Redis stream with a consumer group for each node; nodes catch up, clients do not",
          "streams-shared-group",
          "A Redis stream with one consumer group for all nodes; each message reaches one node",
          "hybrid",
          "Pub/Sub for live messages, and a Redis stream for resumes and whatever is missing");

  private static final Map<String, String> WORKERS =
      Map.ofEntries(
          entry("pubsub", "A worker that gets its jobs over Pub/Sub, which keeps nothing"),
          entry("ack-before", "A worker that acknowledges a job before its effect"),
          entry("ack-after", "A worker that acknowledges a job after its effect"),
          entry("set-nx", "A worker that claims a job's key with SET NX before its effect"),
          entry("unique-key", "A worker that commits a job's unique key together with its effect"),
          entry("no-ack", "A worker that never acknowledges"));

  private VariantDescriptions() {}

  static Table variants(List<VariantRuns> variants) {
    return Table.of(
        "The variants",
        2,
        List.of(
            new Column<>("variant", VariantRuns::name),
            new Column<>("is", VariantDescriptions::describe)),
        variants);
  }

  private static String describe(VariantRuns variant) {
    Map<String, Object> settings = variant.settings();
    String design;
    if (settings.containsKey("target")) {
      design = "The server that the target file " + settings.get("target") + " describes";
    } else if (settings.containsKey("worker")) {
      design = WORKERS.getOrDefault(String.valueOf(settings.get("worker")), "A worker");
    } else {
      design =
          STRATEGIES.getOrDefault(String.valueOf(settings.get("strategy")), "The built-in node");
    }
    String rest =
        settings.entrySet().stream()
            .filter(setting -> !DESIGNS.contains(setting.getKey()))
            .map(setting -> setting.getKey() + " " + setting.getValue())
            .collect(joining(", "));
    return design + (rest.isEmpty() ? "." : ". Played with " + rest + ".");
  }
}
