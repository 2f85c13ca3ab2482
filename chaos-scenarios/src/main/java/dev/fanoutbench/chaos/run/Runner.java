package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.fault.Timeline;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.impl.redis.RedisFailure;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.Generator;
import dev.fanoutbench.reports.result.Run;
import dev.fanoutbench.reports.result.Sample;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.process.Workspace;
import dev.fanoutbench.testbed.redis.RedisSource;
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

  /** The first {@code traced} clients of each run save all that they send and receive. */
  public Runner(Workspace workspace, RedisSource source, ResultFolder results, int traced) {
    this.workspace = workspace;
    this.source = source;
    this.results = results;
    this.traced = traced;
  }

  /** Plays a trial, and saves its histograms and history. */
  public Run play(Trial trial) throws IOException, InterruptedException {
    Variant variant = trial.variant();
    Duration warmup = variant.values().get(TopSection.WARMUP);
    try (Rig rig = new Rig(variant, source, workspace, results.path().resolve(trial.folder()))) {
      Workload workload =
          switch (variant.kind()) {
            case FAN_OUT -> new FanoutWorkload(rig, trial, traced);
            case JOBS -> new JobWorkload(rig, trial);
          };
      Props props = workload.props();
      Optional<RedisView> view = Optional.of(rig.view).filter(any -> workload.sharesRedis());
      Map<String, String> redisFacts = view.map(RedisView::describe).orElse(Map.of());
      Sampler sampler =
          rig.own(
              new Sampler(
                  workload.hosting(), rig.redis, view, props.course(), workload::groupedStreams),
              Sampler::close);

      workload.start();
      sampler.start();
      Generator generator;
      List<Incident> incidents;
      try (Timeline timeline = new Timeline(variant.cues(), props, warmup, trial.seed())) {
        generator = workload.drive();
        incidents = timeline.finish();
      }
      Workload.Check check = workload.drain();
      List<Sample> samples = sampler.finish();

      Remarks remarks = props.course().remarks();
      rig.unaskedEnds(workload.hosting()).forEach(remarks::spoil);
      Workload.Checked checked = check.against(incidents);
      Run run =
          new Measurements(
                  checked.ledger(),
                  checked.latencies(),
                  checked.jobs(),
                  generator,
                  redisFacts,
                  samples)
              .judge(trial, remarks);
      results.save(run, checked.latencies(), checked.ledger().history());
      return run;
    } catch (RedisFailure e) {
      throw new SetupException("Redis failed the harness: " + e.getMessage(), e);
    }
  }
}
