package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.Timeline;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.Evidence;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.Ledger;
import dev.fanoutbench.testbed.load.Load;
import dev.fanoutbench.testbed.load.Venue;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Sets a system up afresh, loads it, plays the faults, and has the evidence judged. */
public final class Runner {
  /** On top of the longest that a node may stay silent. */
  private static final Duration QUIET_MARGIN = Duration.ofMillis(500);

  private final Workspace workspace;
  private final RedisSource source;
  private final ResultFolder results;
  private final int traced;

  /** The first {@code traced} clients of each run save all that they send and receive. */
  public Runner(Workspace workspace, RedisSource source, ResultFolder results, int traced) {
    this.workspace = workspace;
    this.source = source;
    this.results = results;
    this.traced = traced;
  }

  /** Plays a trial, and saves its histograms and history. */
  public Run play(Trial trial) throws IOException, InterruptedException {
    Duration warmup = trial.variant().values().get(TopSection.WARMUP);
    try (Rig rig =
        new Rig(trial, source, workspace, results.path().resolve(trial.folder()), traced)) {

      rig.sampler.start();
      Generator generator;
      List<Incident> incidents;
      try (Timeline timeline =
          new Timeline(trial.variant().cues(), rig.props(), warmup, trial.seed())) {
        generator = rig.load.drive();
        incidents = timeline.finish();
      }
      Load.Logs logs = rig.load.drain(rig.longestSilence().plus(QUIET_MARGIN));
      List<Sample> samples = rig.sampler.finish();
      Venue venue = rig.venue;
      rig.unaskedEnds().forEach(venue.remarks()::spoil);
      Ledger ledger =
          Ledger.check(
              new Evidence(
                  venue.schedule(),
                  venue.rooms(),
                  logs.publishes(),
                  logs.clients(),
                  incidents,
                  rig.census().streams(),
                  warmup.toNanos()));
      Run run =
          new Measurements(ledger, logs.latencies(), generator, rig.redisFacts, samples)
              .judge(trial, venue.remarks());
      results.save(run, logs.latencies(), ledger.history());
      return run;
    } catch (RedisFailure e) {
      throw new SetupException("Redis failed the harness: " + e.getMessage(), e);
    }
  }
}
