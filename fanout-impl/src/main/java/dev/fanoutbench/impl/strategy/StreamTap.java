package dev.fanoutbench.impl.strategy;

import static java.util.Objects.requireNonNull;

import dev.fanoutbench.impl.node.Inlet;
import dev.fanoutbench.impl.redis.Session;

/** A room that is read with XREAD. */
final class StreamTap extends Tap {
  final Follower follower;

  private final StreamMonitor monitor;

  StreamTap(Inlet room, Follower follower, StreamConnections connections, Cleanup cleanup) {
    super(room);
    this.follower = follower;
    // A blocked XREAD finds new entries by itself.
    this.monitor =
        new StreamMonitor(follower, connections, cleanup, () -> {}, this::needsPreparing);
  }

  String position() {
    return requireNonNull(follower.position());
  }

  @Override
  void prepare(Session session) {
    follower.verify(session);
  }

  /** A blocked XREAD sleeps through the deletion of its stream, and ignores lower IDs after it. */
  @Override
  void poll() {
    monitor.check();
  }

  @Override
  void release(Session session, boolean forGood) {
    follower.close();
  }
}
