package dev.fanoutbench.testbed.shard;

import dev.fanoutbench.reports.files.Prefetch;
import dev.fanoutbench.reports.result.LatencyLog;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.ConnectionFailure;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.OrderGraph;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.ledger.Testimony;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Pace;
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
final class Merge {
  private record Remark(String text, boolean spoils) {}

  private final Deal deal;
  private final int clients;
  private final List<Part> parts = new ArrayList<>();
  private final PublishLog publishes;
  private final LatencyLog latencies;
  private final Map<Remark, List<Integer>> remarks = new LinkedHashMap<>();
  private final List<List<ConnectionFailure>> publisherFailures = new ArrayList<>();
  private final OrderGraph orders;
  private Pace pace = Pace.idle();

  Merge(Schedule schedule, Deal deal, int clients, Instant start) {
    this.orders = new OrderGraph(schedule);
    this.deal = deal;
    this.clients = clients;
    this.publishes = new PublishLog(schedule);
    this.latencies = new LatencyLog(start);
  }

  /** That of the next shard. */
  void add(Part part) throws IOException {
    Part.Summary summary = part.summary();
    summary.publishes().forEach(publishes::adopt);
    summary.latencies().forEach(latencies::add);
    publisherFailures.addAll(summary.publisherFailures());
    orders.addAll(part.orders());
    pace = pace.and(summary.pace());
    for (String text : summary.remarks()) {
      remarks
          .computeIfAbsent(new Remark(text, !summary.valid()), key -> new ArrayList<>())
          .add(parts.size());
    }
    parts.add(part);
  }

  /** Shards that say the same share a remark. */
  void remarkOn(Remarks run) {
    remarks.forEach(
        (remark, shards) -> {
          Consumer<String> say = remark.spoils ? run::spoil : run::warn;
          say.accept(Troupe.named(shards) + ": " + remark.text);
        });
  }

  Load.Logs logs() {
    return new Load.Logs(
        publishes, () -> new Prefetch<>(clients()), latencies, pace, publisherFailures, orders);
  }

  /** By their numbers. They stay packed, and each is unpacked when its turn comes. */
  private Iterator<Testimony> clients() {
    List<Supplier<Testimony>> byShard = parts.stream().map(Part::clients).toList();
    return IntStream.range(0, clients)
        .mapToObj(
            number -> {
              Testimony client = byShard.get(deal.shardOfClient(number)).get();
              if (client.client() != number) {
                throw new IllegalStateException(
                    "shard " + deal.shardOfClient(number) + " lacks client " + number);
              }
              return client;
            })
        .iterator();
  }
}
