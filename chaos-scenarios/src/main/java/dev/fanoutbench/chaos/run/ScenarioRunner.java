package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.fault.FaultScheduler;
import dev.fanoutbench.chaos.fault.SystemUnderTest;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.infra.process.ProcessWorkspace;
import dev.fanoutbench.infra.redis.RedisSource;
import dev.fanoutbench.loadgen.client.ClientProgramException;
import dev.fanoutbench.loadgen.shard.ShardLostException;
import dev.fanoutbench.redis.RedisFailure;
import dev.fanoutbench.reports.files.ResultFolder;
import dev.fanoutbench.reports.result.ResourceSample;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import dev.fanoutbench.testbed.monitor.RedisObserver;
import dev.fanoutbench.testbed.monitor.ResourceSampler;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Executes runs: sets up a fresh system, applies load, injects faults and checks the history. */
public final class ScenarioRunner {

  private final ProcessWorkspace workspace;
  private final RedisSource source;
  private final ResultFolder results;
  private final int traced;
  private final ShardingMode sharding;

  /** The first {@code traced} clients of each run save all that they send and receive. */
  public ScenarioRunner(
      ProcessWorkspace workspace,
      RedisSource source,
      ResultFolder results,
      int traced,
      ShardingMode sharding) {
    this.sharding = sharding;
    this.workspace = workspace;
    this.source = source;
    this.results = results;
    this.traced = traced;
  }

  /** Executes one run, and saves its histograms and history. */
  public RunResult run(RunRequest request) throws IOException, InterruptedException {
    return run(request, new RunProgress());
  }

  /** Executes and saves one run, and keeps {@code progress} up to date. */
  public RunResult run(RunRequest request, RunProgress progress)
      throws IOException, InterruptedException {
    try {
      return measure(request, progress);
    } catch (ShardLostException | ClientProgramException lost) {
      RunMeasurements none = RunMeasurements.none(sharding);
      return save(
          none.invalidResult(request, lost.getMessage() + ", so nothing was counted"), none);
    } catch (RedisFailure e) {
      throw new SetupException("the harness's Redis command failed: " + e.getMessage(), e);
    }
  }

  private RunResult measure(RunRequest request, RunProgress progress)
      throws IOException, InterruptedException {
    Variant variant = request.variant();
    Duration warmup = variant.values().get(TopLevelSection.WARMUP);
    try (RunEnvironment environment =
        new RunEnvironment(variant, source, workspace, results.path().resolve(request.folder()))) {
      Workload workload =
          switch (variant.kind()) {
            case FAN_OUT -> new FanoutWorkload(environment, request, traced, sharding);
            case JOBS -> new JobWorkload(environment, request);
          };
      SystemUnderTest system = workload.system();
      Optional<RedisObserver> observer = environment.observer;
      Map<String, String> redisFacts = observer.map(RedisObserver::describe).orElse(Map.of());
      ResourceSampler sampler =
          environment.register(
              new ResourceSampler(
                  workload.provider(),
                  environment.redis,
                  observer,
                  system.run(),
                  workload::groupedStreams,
                  workload::remoteCpuMs),
              ResourceSampler::close);

      progress.enter(RunProgress.Phase.CONNECTING);
      workload.start();
      progress.follow(system.run().clock(), warmup, variant.values().get(TopLevelSection.DURATION));
      sampler.start();

      List<FaultEvent> faults;
      try (FaultScheduler scheduler =
          new FaultScheduler(variant.faults(), system, warmup, request.seed())) {
        workload.drive();
        faults = scheduler.finish();
      }
      progress.enter(RunProgress.Phase.DRAINING);
      Workload.Check check = workload.drain();
      progress.enter(RunProgress.Phase.CHECKING);
      List<ResourceSample> samples = sampler.finish();

      RunWarnings diagnostics = system.run().diagnostics();
      environment.unexpectedExits(workload.provider()).forEach(diagnostics::invalidate);
      RestartTimes restarts = system.fleet().takeTimes();
      request.watcher().warning(restarts, diagnostics.valid()).ifPresent(diagnostics::warnAlways);
      boolean validFaults = diagnostics.valid();
      var measured = new RunMeasurements(check.against(faults), sharding, redisFacts, samples);
      RunResult run = save(measured.evaluate(request, diagnostics), measured);
      // Warnings raised during shutdown say nothing about the run, so copy the diagnostics now.
      RunWarnings runDiagnostics = diagnostics.snapshot();
      progress.enter(RunProgress.Phase.CLEANING_UP);
      List<String> failures = environment.closeAndListFailures();
      failures.forEach(failure -> runDiagnostics.warnAlways("clean-up failed: " + failure));
      if (!failures.isEmpty()) {
        return measured.evaluate(request, runDiagnostics);
      }
      request.watcher().finished(restarts, validFaults);
      return run;
    }
  }

  private RunResult save(RunResult run, RunMeasurements measured) throws IOException {
    results.save(run, measured.outcome().latencies(), measured.outcome().result().history());
    return run;
  }
}
