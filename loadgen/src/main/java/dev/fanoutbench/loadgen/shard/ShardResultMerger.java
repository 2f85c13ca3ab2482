package dev.fanoutbench.loadgen.shard;

import dev.fanoutbench.checker.history.ClientHistory;
import dev.fanoutbench.checker.history.ConnectionFailure;
import dev.fanoutbench.checker.history.OrderGraph;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.result.LatencyLog;
import dev.fanoutbench.loadgen.publish.PacingStatistics;
import dev.fanoutbench.loadgen.run.LoadGenerator;
import dev.fanoutbench.reports.files.PrefetchingIterator;
import dev.fanoutbench.testbed.run.RunDiagnostics;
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

/** Puts the parts of all shards together, into the logs that one process would have written. */
final class ShardResultMerger {
  private record Diagnostic(String text, boolean spoils) {}

  private final ShardAssignment assignment;
  private final int clients;
  private final List<ShardResult> results = new ArrayList<>();
  private final PublishLog publishes;
  private final LatencyLog latencies;
  private final Map<Diagnostic, List<Integer>> diagnostics = new LinkedHashMap<>();
  private final List<List<ConnectionFailure>> publisherFailures = new ArrayList<>();
  private final OrderGraph orders;
  private PacingStatistics pacing = PacingStatistics.idle();

  ShardResultMerger(Schedule schedule, ShardAssignment assignment, int clients, Instant start) {
    this.orders = new OrderGraph(schedule);
    this.assignment = assignment;
    this.clients = clients;
    this.publishes = new PublishLog(schedule);
    this.latencies = new LatencyLog(start);
  }

  /** That of the next shard. */
  void add(ShardResult result) throws IOException {
    ShardResult.Summary summary = result.summary();
    summary.publishes().forEach(publishes::adopt);
    summary.latencies().forEach(latencies::add);
    publisherFailures.addAll(summary.publisherFailures());
    orders.addAll(result.orders());
    pacing = pacing.and(summary.pacing());
    for (String text : summary.remarks()) {
      diagnostics
          .computeIfAbsent(new Diagnostic(text, !summary.valid()), key -> new ArrayList<>())
          .add(results.size());
    }
    results.add(result);
  }

  /** Shards that say the same share a remark. */
  void remarkOn(RunDiagnostics run) {
    diagnostics.forEach(
        (diagnostic, shards) -> {
          Consumer<String> say = diagnostic.spoils ? run::invalidate : run::warn;
          say.accept(ShardGroup.named(shards) + ": " + diagnostic.text);
        });
  }

  LoadGenerator.Logs logs() {
    return new LoadGenerator.Logs(
        publishes,
        () -> new PrefetchingIterator<>(clients()),
        latencies,
        pacing,
        publisherFailures,
        orders);
  }

  /** By their numbers. They stay packed, and each is unpacked when its turn comes. */
  private Iterator<ClientHistory> clients() {
    List<Supplier<ClientHistory>> byShard = results.stream().map(ShardResult::clients).toList();
    return IntStream.range(0, clients)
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
