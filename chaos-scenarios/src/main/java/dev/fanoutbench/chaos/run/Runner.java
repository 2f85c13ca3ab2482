package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.fault.Timeline;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
import dev.fanoutbench.testbed.shard.ShardLost;
import dev.fanoutbench.testbed.watch.RedisView;
import dev.fanoutbench.testbed.watch.Sampler;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sets a system up afresh, loads it, plays the faults, and has the evidence judged. */
public final class Runner {

  private final Workspace workspace;
  private final RedisSource source;
  private final ResultFolder results;
  private final int traced;
  private final Sharding sharding;

  /** The first {@code traced} clients of each run save all that they send and receive. */
  public Runner(
      Workspace workspace,
      RedisSource source,
      ResultFolder results,
      int traced,
      Sharding sharding) {
    this.sharding = sharding;
    this.workspace = workspace;
    this.source = source;
    this.results = results;
    this.traced = traced;
  }

  /** Plays a trial, and saves its histograms and history. */
  public Run play(Trial trial) throws IOException, InterruptedException {
    return play(trial, new RunProgress());
  }

  /** The same, and keeps {@code progress} up to date. */
  public Run play(Trial trial, RunProgress progress) throws IOException, InterruptedException {
    try {
      return measure(trial, progress);
    } catch (ShardLost lost) {
      Measurements none = Measurements.none(sharding);
      return save(none.withheld(trial, lost.getMessage() + ", so nothing was counted"), none);
    } catch (RedisFailure e) {
      throw new SetupException("Redis failed the harness: " + e.getMessage(), e);
    }
  }

  private Run measure(Trial trial, RunProgress progress) throws IOException, InterruptedException {
    Variant variant = trial.variant();
    Duration warmup = variant.values().get(TopSection.WARMUP);
    try (Rig rig = new Rig(variant, source, workspace, results.path().resolve(trial.folder()))) {
      Workload workload =
          switch (variant.kind()) {
            case FAN_OUT -> new FanoutWorkload(rig, trial, traced, sharding);
            case JOBS -> new JobWorkload(rig, trial);
          };
      Props props = workload.props();
      Optional<RedisView> view = Optional.of(rig.view).filter(any -> workload.sharesRedis());
      Map<String, String> redisFacts = view.map(RedisView::describe).orElse(Map.of());
      Sampler sampler =
          rig.own(
              new Sampler(
                  workload.hosting(),
                  rig.redis,
                  view,
                  props.course(),
                  workload::groupedStreams,
                  workload::remoteCpuMs),
              Sampler::close);

      progress.enter(RunProgress.Phase.CONNECTING);
      workload.start();
      progress.follow(props.course().clock(), warmup, variant.values().get(TopSection.DURATION));
      sampler.start();

      List<Incident> incidents;
      try (Timeline timeline = new Timeline(variant.cues(), props, warmup, trial.seed())) {
        workload.drive();
        incidents = timeline.finish();
      }
      progress.enter(RunProgress.Phase.DRAINING);
      Workload.Check check = workload.drain();
      progress.enter(RunProgress.Phase.CHECKING);
      List<Sample> samples = sampler.finish();

      Remarks remarks = props.course().remarks();
      rig.unaskedEnds(workload.hosting()).forEach(remarks::spoil);
      var measured = new Measurements(check.against(incidents), sharding, redisFacts, samples);
      Run run = save(measured.judge(trial, remarks), measured);
      // What the parts remark while they are ended says nothing about the run.
      Remarks ofTheRun = remarks.snapshot();
      progress.enter(RunProgress.Phase.CLEANING_UP);
      List<String> failures = rig.closeAndListFailures();
      failures.forEach(failure -> ofTheRun.warnAlways("clean-up failed: " + failure));
      return failures.isEmpty() ? run : measured.judge(trial, ofTheRun);
    }
  }

  private Run save(Run run, Measurements measured) throws IOException {
    results.save(run, measured.checked().latencies(), measured.checked().ledger().history());
    return run;
  }
}
