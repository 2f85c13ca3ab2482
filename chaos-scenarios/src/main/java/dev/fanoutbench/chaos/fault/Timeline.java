package dev.fanoutbench.chaos.fault;

import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fanoutbench.impl.support.Failures;
import dev.fanoutbench.impl.support.Threads;
import dev.fanoutbench.impl.support.Units;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.ledger.Incident;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;

/** Plays cues side by side. A fault that cannot be played spoils the run. */
public final class Timeline implements AutoCloseable {
  private static final Duration HEAL_TIMEOUT = Duration.ofMinutes(3);

  private final ExecutorService threads =
      Executors.newCachedThreadPool(Threads.named("fanout-fault"));
  private final List<Incident> incidents = new CopyOnWriteArrayList<>();
  private final Remarks remarks;

  /** Starts at once; the run's clock is running. */
  public Timeline(List<Cue> cues, Props props, Duration warmup, long seed) {
    remarks = props.course().remarks();
    SplittableRandom random = new SplittableRandom(~seed);
    Semaphore redisTurn = new Semaphore(1, true);
    for (Cue cue : cues) {
      Stage stage = new Stage(props, random.split(), incidents::add, redisTurn);
      threads.execute(() -> play(cue, stage, warmup));
    }
    threads.shutdown();
  }

  /** Waits until every fault has healed, and returns what happened, in order. */
  public List<Incident> finish() throws InterruptedException {
    if (!threads.awaitTermination(HEAL_TIMEOUT.toSeconds(), SECONDS)) {
      remarks.spoil(
          "a fault had not healed " + Units.format(HEAL_TIMEOUT) + " after the last publish");
    }
    return incidents.stream().sorted(comparingLong(Incident::fromNanos)).toList();
  }

  @Override
  public void close() {
    threads.shutdownNow();
    Threads.awaitEnd(threads, Duration.ofSeconds(5));
  }

  private void play(Cue cue, Stage stage, Duration warmup) {
    try {
      stage.awaitCue(warmup.plus(cue.at()).toNanos());
      cue.fault().play(stage);
    } catch (IOException | InterruptedException | RuntimeException e) {
      remarks.spoil(cue.name() + " (" + cue.place() + ") failed: " + Failures.rootMessage(e));
    }
  }
}
