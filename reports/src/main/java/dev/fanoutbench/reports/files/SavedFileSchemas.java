package dev.fanoutbench.reports.files;

import static dev.fanoutbench.reports.files.JsonShape.BOOLEAN;
import static dev.fanoutbench.reports.files.JsonShape.COUNT;
import static dev.fanoutbench.reports.files.JsonShape.NON_NEGATIVE;
import static dev.fanoutbench.reports.files.JsonShape.NUMBER;
import static dev.fanoutbench.reports.files.JsonShape.TEXT;
import static dev.fanoutbench.reports.files.JsonShape.listOf;
import static dev.fanoutbench.reports.files.JsonShape.mapOf;
import static dev.fanoutbench.reports.files.JsonShape.object;

import com.fasterxml.jackson.core.JsonToken;

/**
 * The schemas of saved files. Only a key that every release has written may be required here; a key
 * that is added later is optional.
 */
final class SavedFileSchemas {
  private static final JsonShape FOLDER =
      JsonShape.scalar(
          "a folder within the result",
          parser ->
              parser.hasToken(JsonToken.VALUE_STRING)
                  && parser.getText().matches("(?!/|(.*/)?\\.\\.(/|$))\\P{Cntrl}+"));

  private static final JsonShape.ObjectShape TALLY =
      object()
          .with(COUNT, "owed", "received", "lost", "lost_silently", "duplicated", "out_of_order")
          .with(COUNT, "unexpected", "reconnects", "disconnects", "gaps", "needless_gaps");

  private static final JsonShape LATENCY =
      object().with(COUNT, "count").with(NON_NEGATIVE, "p50", "p90", "p99", "p999", "max");

  private static final JsonShape PUBLISHED =
      object()
          .with(COUNT, "acknowledged", "failed", "unknown", "unknown_unseen", "lost_by_redis")
          .with(NUMBER, "longest_outage_ms");

  private static final JsonShape LOSS_GROUPS =
      listOf(object().with(COUNT, "count", "owed", "lost"));
  private static final JsonShape LOSS =
      object()
          .with(NUMBER, "predicted")
          .with(COUNT, "without_fault")
          .with(mapOf(COUNT), "by_cause")
          .withOptional(LOSS_GROUPS, "by_room_size")
          .withOptional(LOSS_GROUPS, "by_absence");

  private static final JsonShape EXPECTATION =
      object().with(TEXT, "expectation", "measured").with(BOOLEAN, "held");

  private static final JsonShape FAULT =
      object().with(TEXT, "fault").with(NUMBER, "at_ms", "end_ms", "longest_silence_ms");

  private static final JsonShape JOBS =
      object()
          .with(
              object()
                  .with(COUNT, "done_once", "done_more_than_once", "dead_lettered")
                  .with(COUNT, "still_pending", "lost"),
              "fates")
          .with(
              object()
                  .with(COUNT, "pending_entries")
                  .with(NUMBER, "growth_bytes")
                  .with(listOf(TEXT), "alarms"),
              "streams");

  private static final JsonShape CLOSES =
      object()
          .with(COUNT, "closed", "closed_unexplained", "refused", "refused_unexplained")
          .with(listOf(object().with(TEXT, "role", "reason").with(COUNT, "count")), "groups");

  private static final JsonShape ORDERS =
      object()
          .with(COUNT, "differing_rooms")
          .with(listOf(object().with(TEXT, "room").with(object(), "first", "second")), "examples");

  private static final JsonShape RUN =
      object()
          .with(TEXT, "name")
          .with(object(), "settings")
          .with(COUNT, "repeat")
          .with(NUMBER, "seed")
          .with(FOLDER, "folder")
          .with(BOOLEAN, "valid")
          .with(listOf(TEXT), "warnings")
          .with(listOf(EXPECTATION), "expectations")
          .with(PUBLISHED, "published")
          .with(TALLY, "totals")
          .with(LOSS, "loss")
          .with(LATENCY, "latency_ms", "latency_steady_ms", "latency_during_faults_ms")
          .with(listOf(object().with(NON_NEGATIVE, "ms", "share")), "delivered_within")
          .with(listOf(FAULT), "faults")
          .with(object().with(object(), "schedule_lag_ms"), "generator")
          .withOptional(mapOf(TEXT), "redis")
          .with(listOf(object().with(NUMBER, "at_ms")), "samples")
          .with(listOf(TALLY.with(COUNT, "client").with(TEXT, "room")), "clients")
          .withOptional(listOf(TALLY.with(COUNT, "client").with(TEXT, "room")), "subscriptions")
          .withOptional(JOBS, "jobs")
          .withOptional(object().with(COUNT, "count").with(NON_NEGATIVE, "timed_share"), "shards")
          .withOptional(CLOSES, "closes")
          .withOptional(COUNT, "corrupted")
          .withOptional(ORDERS, "orders")
          .withOptional(object().with(COUNT, "offered", "negotiated"), "compression");

  private static final JsonShape POINT =
      object().with(NON_NEGATIVE, "rate", "deliveries_per_second", "seconds", "p50_ms", "p99_ms");

  private static final JsonShape CAPACITY =
      object()
          .with(TEXT, "name", "saturated")
          .withOptional(POINT, "held")
          .with(listOf(POINT), "curve");

  private static final JsonShape CHECK =
      object()
          .with(
              object()
                  .with(TEXT, "subject", "metric", "unit", "kind")
                  .with(listOf(NUMBER), "baseline", "candidate"),
              "figure")
          .withOptional(object().with(NUMBER, "ratio", "low", "high"), "worse")
          .with(NUMBER, "tolerance")
          .with(BOOLEAN, "required")
          .with(TEXT, "decision");

  private static final JsonShape GATE =
      object()
          .with(TEXT, "decision", "baseline", "candidate")
          .with(BOOLEAN, "paired")
          .with(NUMBER, "risk")
          .with(listOf(CHECK), "checks")
          .with(listOf(TEXT), "warnings", "advice");

  static final JsonShape RESULT =
      object()
          .with(COUNT, "format", "planned")
          .with(object(), "scenario")
          .with(TEXT, "setup")
          .with(mapOf(TEXT), "environment")
          .with(listOf(RUN), "runs")
          .withOptional(listOf(CAPACITY), "capacities")
          .withOptional(GATE, "gate")
          .withOptional(listOf(TEXT), "picks")
          .withOptional(listOf(TEXT), "notes");

  static final JsonShape SUITE = object().with(COUNT, "format").with(listOf(TEXT), "scenarios");

  private static final JsonShape FIGURE =
      object().with(NON_NEGATIVE, "value", "low", "high").with(TEXT, "basis", "how");

  private static final JsonShape SIZE =
      object().with(COUNT, "clients", "rooms").with(NON_NEGATIVE, "rate", "deliveries_per_second");

  private static final JsonShape DESIGN =
      object()
          .withOptional(FIGURE, "lost_per_day", "lost_silently_per_day", "gap_clients_per_day")
          .withOptional(FIGURE, "refused_per_failover", "retention_s")
          .withOptional(FIGURE, "redis_bytes", "redis_cores", "nodes")
          .with(TEXT, "name")
          .with(listOf(TEXT), "settings");

  static final JsonShape PLAN =
      object()
          .with(COUNT, "format")
          .with(TEXT, "name")
          .with(object(), "product")
          .with(SIZE, "full_size")
          .with(listOf(SIZE), "sizes")
          .with(BOOLEAN, "valid")
          .with(listOf(TEXT), "defaults", "warnings", "picks")
          .with(listOf(DESIGN), "designs")
          .with(mapOf(TEXT), "environment");

  /** One element of a history's {@code clients}. */
  static final JsonShape HISTORY_CLIENT =
      object()
          .with(COUNT, "client")
          .with(TEXT, "room")
          .with(
              listOf(object().with(TEXT, "node").with(NUMBER, "from_ms").with(BOOLEAN, "resumed")),
              "connections")
          .with(
              listOf(object().with(NUMBER, "at_ms").with(TEXT, "reason").with(BOOLEAN, "needless")),
              "gaps")
          .with(
              listOf(
                  object()
                      .with(COUNT, "publisher", "first", "last")
                      .with(NUMBER, "from_ms", "to_ms")
                      .with(TEXT, "fate")),
              "ranges")
          .withOptional(
              listOf(object().with(TEXT, "node", "reason").with(COUNT, "count")), "refusals");

  static final JsonShape BENCH_ORIGIN = object().with(mapOf(TEXT), "environment");

  static final JsonShape JMH_SCORES =
      listOf(
          object()
              .with(TEXT, "benchmark", "mode")
              .withOptional(mapOf(TEXT), "params")
              .with(
                  object()
                      .withOptional(NUMBER, "score")
                      .with(TEXT, "scoreUnit")
                      .withOptional(listOf(listOf(NUMBER)), "rawData")
                      .withOptional(
                          listOf(listOf(listOf(listOf(NON_NEGATIVE)))), "rawDataHistogram"),
                  "primaryMetric"));

  private SavedFileSchemas() {}
}
