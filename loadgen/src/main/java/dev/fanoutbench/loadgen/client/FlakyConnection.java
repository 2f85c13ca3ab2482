package dev.fanoutbench.loadgen.client;

import java.util.SplittableRandom;
import java.util.concurrent.Future;

/** Drops one client's connection again and again, until stopped. Belongs to its loop's thread. */
final class FlakyConnection {
  private final Subscriber client;
  private final Flakiness flakiness;
  private final SplittableRandom random;
  private Future<?> timer;
  private boolean away;

  FlakyConnection(Subscriber client, Flakiness flakiness) {
    this.client = client;
    this.flakiness = flakiness;
    this.random =
        new SplittableRandom(new SplittableRandom(flakiness.seed() + client.number()).nextLong());
    this.timer = client.loop.schedule(flakiness.nextOnlineNanos(random), this::drop);
  }

  /** Ends the drops, and brings the client back if it is away. */
  void stop() {
    timer.cancel(false);
    if (away) {
      away = false;
      client.rejoin();
    }
  }

  private void drop() {
    away = true;
    client.drop(flakiness.manner());
    timer = client.loop.schedule(flakiness.nextAwayNanos(random), this::comeBack);
  }

  private void comeBack() {
    away = false;
    client.rejoin();
    timer = client.loop.schedule(flakiness.nextOnlineNanos(random), this::drop);
  }
}
