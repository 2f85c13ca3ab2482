package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparingLong;

import dev.fanoutbench.chaos.config.SettingValues;
import dev.fanoutbench.chaos.fault.IneffectiveFaultDetector;
import dev.fanoutbench.chaos.fault.RedisKeyFinder;
import dev.fanoutbench.chaos.fault.SystemUnderTest;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.checker.history.FaultEvent;
import dev.fanoutbench.checker.history.PublishLog;
import dev.fanoutbench.checker.history.RetentionSnapshot;
import dev.fanoutbench.checker.jobs.JobChecker;
import dev.fanoutbench.checker.plan.Schedule;
import dev.fanoutbench.checker.plan.ShardAssignment;
import dev.fanoutbench.checker.result.JobStatistics;
import dev.fanoutbench.infra.SetupException;
import dev.fanoutbench.loadgen.publish.Pacer;
import dev.fanoutbench.reports.result.CompressionUse;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.FleetNode;
import dev.fanoutbench.testbed.fleet.NodeProvider;
import dev.fanoutbench.testbed.jobs.AlarmMonitor;
import dev.fanoutbench.testbed.jobs.JobProcessLauncher;
import dev.fanoutbench.testbed.jobs.JobRecordReader;
import dev.fanoutbench.testbed.jobs.JobRequests;
import dev.fanoutbench.testbed.jobs.JobSettings;
import dev.fanoutbench.testbed.jobs.ProducerProvider;
import dev.fanoutbench.testbed.jobs.WorkerProvider;
import dev.fanoutbench.testbed.jobs.WorkerSupervisor;
import dev.fanoutbench.testbed.run.RunClock;
import dev.fanoutbench.testbed.run.RunContext;
import dev.fanoutbench.testbed.run.RunWarnings;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The jobs workload: one producer, and workers that write their effects to a database. */
final class JobWorkload implements Workload {
  private final RunEnvironment environment;
  private final SettingValues values;
  private final JobSettings settings;
  private final RunContext run;
  private final JobRequests requests;
  private final JobRecordReader records;
  private final WorkerProvider workers;
  private final ProducerProvider producers;
  private final Fleet fleet;
  private final FleetNode producer;
  private final WorkerSupervisor supervisor;
  private final AlarmMonitor alarms;
  private final Pacer pacer;
  private Instant start = Instant.EPOCH;

  JobWorkload(RunEnvironment environment, RunRequest request)
      throws IOException, InterruptedException {
    this.environment = environment;
    values = request.variant().values();
    settings =
        JobsSection.jobSettings(
            values, "jobs" + (environment.externalRedis ? RunEnvironment.uniqueSuffix() : ""));
    run =
        new RunContext(
            Schedule.of(JobsSection.traffic(values), request.seed()),
            new RunClock(),
            new RunWarnings());
    requests =
        new JobRequests(
            run.schedule(),
            warmup(),
            values.get(LoadSection.PAYLOAD).intValue(),
            values.get(JobsSection.POISON_JOBS));
    try {
      records =
          environment.register(
              new JobRecordReader(
                  settings,
                  environment.observer.orElseThrow(),
                  environment.workspace.newFolder("databases")),
              JobRecordReader::close);
    } catch (SQLException e) {
      throw unreadable(e);
    }
    JobProcessLauncher launcher =
        new JobProcessLauncher(
            environment.workspace, environment.network, environment.logs, settings);
    workers = new WorkerProvider(launcher, records.effectsFile());
    producers = new ProducerProvider(launcher, records.ordersFile());
    environment.cleanUpAfter(
        List.of(workers::close, producers::close), settings.keys(run.schedule()));
    fleet = new Fleet(workers);
    fleet.grow(settings.workers());
    producer = new Fleet(producers).grow(1).get(0);
    supervisor =
        environment.register(new WorkerSupervisor(fleet, workers, run), WorkerSupervisor::close);
    alarms =
        environment.register(
            new AlarmMonitor(
                environment.observer.orElseThrow(),
                settings.streams(),
                values.get(JobsSection.MAX_PENDING)),
            AlarmMonitor::close);
    pacer = new Pacer(run, producers::publish, ShardAssignment.Slice.ALL);
  }

  @Override
  public SystemUnderTest system() {
    Map<String, String> keys = new LinkedHashMap<>();
    settings.channelsOrStreams().forEach(key -> keys.put(key, key));
    return new SystemUnderTest(
        fleet,
        environment.network,
        environment.redis,
        run,
        new RedisKeyFinder(keys, List.of()),
        new IneffectiveFaultDetector(run.diagnostics()),
        () -> new RetentionSnapshot(run.clock().nowNanos(), Map.of()),
        Optional.empty(),
        Optional.of(producer));
  }

  @Override
  public NodeProvider provider() {
    return workers;
  }

  @Override
  public List<String> groupedStreams() {
    return settings.streams();
  }

  @Override
  public void start() {
    start = Instant.now();
    run.clock().start();
    alarms.start(warmup());
  }

  @Override
  public void drive() throws InterruptedException {
    pacer.publishSchedule(requests::of, warmup());
  }

  @Override
  public Check drain() throws IOException, InterruptedException {
    pacer.awaitOutcomes();
    try {
      if (!records.awaitIdle(JobsSection.idleTimeout(values))) {
        run.diagnostics()
            .invalidate("jobs were still being done at the deadline; the workers cannot keep up");
      }
    } catch (SQLException e) {
      throw unreadable(e);
    }
    return faults -> check(pacer.publishes(), faults);
  }

  /** Stops every process first, so that no job changes state while the history is read. */
  private Outcome check(PublishLog publishes, List<FaultEvent> faults)
      throws IOException, InterruptedException {
    producers.close();
    producers
        .processes()
        .forEach(process -> process.unexpectedExit().ifPresent(run.diagnostics()::invalidate));
    List<FaultEvent> events =
        Stream.concat(faults.stream(), supervisor.stopWorkers().stream())
            .sorted(comparingLong(FaultEvent::fromNanos))
            .toList();
    try {
      JobChecker checker =
          JobChecker.check(records.history(run, publishes, events, warmup()), start);
      IntSummaryStatistics attempts = records.poisonAttempts();
      boolean hasPoisonJobs = attempts.getCount() > 0;
      return new Outcome(
          checker.result(),
          checker.latencies(),
          pacer.pacing(),
          new JobStatistics(
              checker.fates(),
              hasPoisonJobs ? attempts.getMin() : null,
              hasPoisonJobs ? attempts.getMax() : null,
              alarms.finish()),
          CompressionUse.NONE);
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  private Duration warmup() {
    return values.get(TopLevelSection.WARMUP);
  }

  private static SetupException unreadable(SQLException failure) {
    return new SetupException(
        "the harness cannot read the run's database: " + failure.getMessage(), failure);
  }
}
