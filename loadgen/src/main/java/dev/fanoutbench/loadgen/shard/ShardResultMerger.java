package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.plan.Subscriptions;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.reports.files.PrefetchingIterator;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Merges the results of all shards into the logs that a single process would have recorded. */
final class ShardResultMerger {
  private record Diagnostic(String text, boolean invalidates) {}

  private final ShardAssignment assignment;
  private final Subscriptions subscriptions;
  private final List<ShardResult> results = new ArrayList<>();
  private final PublishLog publishes;
  private final LatencyLog latencies;
  private final Map<Diagnostic, List<Integer>> diagnostics = new LinkedHashMap<>();
  private final List<List<ConnectionFailure>> publisherFailures = new ArrayList<>();
  private final OrderGraph orderGraph;
  private CompressionUse compression = CompressionUse.NONE;
  private PacingStatistics pacing = PacingStatistics.empty();

  ShardResultMerger(
      Schedule schedule, ShardAssignment assignment, Subscriptions subscriptions, Instant start) {
    this.orderGraph = new OrderGraph(schedule);
    this.assignment = assignment;
    this.subscriptions = subscriptions;
    this.publishes = new PublishLog(schedule);
    this.latencies = new LatencyLog(start);
  }

  /** Adds the next shard's result. Results must be added in order of shard index. */
  void add(ShardResult result) throws IOException {
    ShardResult.Summary summary = result.summary();
    summary.publishes().forEach(publishes::importTrack);
    summary.latencies().forEach(latencies::add);
    publisherFailures.addAll(summary.publisherFailures());
    orderGraph.addAll(result.orderGraph());
    compression = compression.plus(summary.compression());
    pacing = pacing.merge(summary.pacing());
    for (String text : summary.warnings()) {
      diagnostics
          .computeIfAbsent(new Diagnostic(text, !summary.valid()), key -> new ArrayList<>())
          .add(results.size());
    }
    results.add(result);
  }

  /** Adds the shards' warnings to the run's. Identical warnings are merged into one. */
  void copyWarningsTo(RunWarnings run) {
    diagnostics.forEach(
        (diagnostic, shards) -> {
          Consumer<String> reporter = diagnostic.invalidates ? run::invalidate : run::warn;
          reporter.accept(ShardGroup.formatShards(shards) + ": " + diagnostic.text);
        });
  }

  LoadGenerator.Logs logs() {
    return new LoadGenerator.Logs(
        publishes,
        () -> new PrefetchingIterator<>(clients()),
        latencies,
        pacing,
        publisherFailures,
        orderGraph,
        compression);
  }

  /** Iterates over the histories by client number, decoding each only when it is reached. */
  private Iterator<ClientHistory> clients() {
    List<Supplier<ClientHistory>> byShard = results.stream().map(ShardResult::clients).toList();
    return IntStream.range(0, subscriptions.clients())
        .flatMap(number -> subscriptions.of(number).stream().mapToInt(each -> number))
        .mapToObj(
            number -> {
              ClientHistory client = byShard.get(assignment.shardOfClient(number)).get();
              if (client.client() != number) {
                throw new IllegalStateException(
                    "shard " + assignment.shardOfClient(number) + " lacks client " + number);
              }
              return client;
            })
        .iterator();
  }
}
