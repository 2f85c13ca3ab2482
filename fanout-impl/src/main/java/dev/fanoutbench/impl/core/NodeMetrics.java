package dev.fanoutbench.impl.core;

import dev.fanoutbench.impl.format.OutboundFrame;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/** A node's counters and gauges. Safe to use from any thread. */
public final class NodeMetrics {
  public final LongAdder connections = new LongAdder();
  public final LongAdder rooms = new LongAdder();
  public final LongAdder subscriptions = new LongAdder();
  public final UnavailableRooms unavailableRooms = new UnavailableRooms();
  public final LongAdder framesSent = new LongAdder();
  public final LongAdder framesReplayed = new LongAdder();
  public final LongAdder framesReceived = new LongAdder();
  public final LongAdder failedPublishes = new LongAdder();
  public final LongAdder gaps = new LongAdder();
  public final LongAdder slowClients = new LongAdder();
  public final LongAdder deadClients = new LongAdder();
  public final LongAdder refusedClients = new LongAdder();
  public final LongAdder failedAccessChecks = new LongAdder();
  public final LongAdder sweptRooms = new LongAdder();
  public final LongAdder sweepErrors = new LongAdder();
  public final LongAdder resumes = new LongAdder();
  public final LongAdder redisReconnects = new LongAdder();

  /** Entries that this node read through a consumer group and has not yet acknowledged. */
  public final LongAdder pendingEntries = new LongAdder();

  /** Entries of open rooms that Redis holds and this node has not yet read, as last sampled. */
  public final LongAdder lagEntries = new LongAdder();

  void countSent(List<OutboundFrame> frames, int clients) {
    long sent = 0;
    for (OutboundFrame frame : frames) {
      sent += frame.size() > 0 ? 1 : 0;
      if (frame.isGap()) {
        gaps.add(clients);
      }
    }
    framesSent.add(sent * clients);
  }
}
