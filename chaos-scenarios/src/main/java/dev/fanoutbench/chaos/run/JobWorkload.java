package dev.fanoutbench.chaos.run;

import static java.util.Comparator.comparingLong;

import dev.fanoutbench.chaos.fault.Misses;
import dev.fanoutbench.chaos.fault.Props;
import dev.fanoutbench.chaos.fault.RedisKeys;
import dev.fanoutbench.chaos.file.Values;
import dev.fanoutbench.chaos.settings.JobsSection;
import dev.fanoutbench.chaos.settings.LoadSection;
import dev.fanoutbench.chaos.settings.TopSection;
import dev.fanoutbench.reports.result.Jobs;
import dev.fanoutbench.testbed.Remarks;
import dev.fanoutbench.testbed.SetupException;
import dev.fanoutbench.testbed.fleet.Fleet;
import dev.fanoutbench.testbed.fleet.Hosting;
import dev.fanoutbench.testbed.fleet.Node;
import dev.fanoutbench.testbed.jobs.Alarms;
import dev.fanoutbench.testbed.jobs.JobPlan;
import dev.fanoutbench.testbed.jobs.JobTexts;
import dev.fanoutbench.testbed.jobs.Launcher;
import dev.fanoutbench.testbed.jobs.ProducerHosting;
import dev.fanoutbench.testbed.jobs.Records;
import dev.fanoutbench.testbed.jobs.Supervisor;
import dev.fanoutbench.testbed.jobs.WorkerHosting;
import dev.fanoutbench.testbed.ledger.Census;
import dev.fanoutbench.testbed.ledger.Deal;
import dev.fanoutbench.testbed.ledger.Incident;
import dev.fanoutbench.testbed.ledger.JobLedger;
import dev.fanoutbench.testbed.ledger.PublishLog;
import dev.fanoutbench.testbed.ledger.Schedule;
import dev.fanoutbench.testbed.load.Course;
import dev.fanoutbench.testbed.load.Pacer;
import dev.fanoutbench.testbed.load.RunClock;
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

/** Jobs from one producer, for workers that write their effects into a database. */
final class JobWorkload implements Workload {
  private final Rig rig;
  private final Values values;
  private final JobPlan plan;
  private final Course course;
  private final JobTexts texts;
  private final Records records;
  private final WorkerHosting workers;
  private final ProducerHosting producers;
  private final Fleet fleet;
  private final Node producer;
  private final Supervisor supervisor;
  private final Alarms alarms;
  private final Pacer pacer;
  private Instant start = Instant.EPOCH;

  JobWorkload(Rig rig, Trial trial) throws IOException, InterruptedException {
    this.rig = rig;
    values = trial.variant().values();
    plan = JobsSection.plan(values, "jobs" + (rig.borrowed ? Rig.freshSuffix() : ""));
    course =
        new Course(
            Schedule.of(JobsSection.traffic(values), trial.seed()), new RunClock(), new Remarks());
    texts =
        new JobTexts(
            course.schedule(),
            warmup(),
            values.get(LoadSection.PAYLOAD).intValue(),
            values.get(JobsSection.POISON_JOBS));
    try {
      records =
          rig.own(
              new Records(plan, rig.view, rig.workspace.newFolder("databases")), Records::close);
    } catch (SQLException e) {
      throw unreadable(e);
    }
    Launcher launcher = new Launcher(rig.workspace, rig.network, rig.logs, plan);
    workers = new WorkerHosting(launcher, records.effectsFile());
    producers = new ProducerHosting(launcher, records.ordersFile());
    rig.cleanUpAfter(List.of(workers::close, producers::close), plan.keys(course.schedule()));
    fleet = new Fleet(workers);
    fleet.grow(plan.workers());
    producer = new Fleet(producers).grow(1).get(0);
    supervisor = rig.own(new Supervisor(fleet, workers, course), Supervisor::close);
    alarms =
        rig.own(
            new Alarms(rig.view, plan.streams(), values.get(JobsSection.MAX_PENDING)),
            Alarms::close);
    pacer = new Pacer(course, producers, Deal.Hand.ALL);
  }

  @Override
  public Props props() {
    Map<String, String> keys = new LinkedHashMap<>();
    plan.channelsOrStreams().forEach(key -> keys.put(key, key));
    return new Props(
        fleet,
        rig.network,
        rig.redis,
        course,
        new RedisKeys(keys, List.of()),
        new Misses(course.remarks()),
        () -> new Census(course.clock().nowNanos(), Map.of()),
        Optional.empty(),
        Optional.of(producer));
  }

  @Override
  public Hosting hosting() {
    return workers;
  }

  @Override
  public List<String> groupedStreams() {
    return plan.streams();
  }

  @Override
  public boolean sharesRedis() {
    return true;
  }

  @Override
  public void start() {
    start = Instant.now();
    course.clock().start();
    alarms.start(warmup());
  }

  @Override
  public void drive() throws InterruptedException {
    pacer.drive(texts, warmup());
  }

  @Override
  public Check drain() throws IOException, InterruptedException {
    pacer.settle();
    try {
      if (!records.awaitRest(JobsSection.patience(values))) {
        course
            .remarks()
            .spoil("jobs were still being done at the deadline; the workers cannot keep up");
      }
    } catch (SQLException e) {
      throw unreadable(e);
    }
    return faults -> check(pacer.publishes(), faults);
  }

  /** Every process ends first, so that no job moves while the evidence is read. */
  private Checked check(PublishLog publishes, List<Incident> faults)
      throws IOException, InterruptedException {
    producers.close();
    producers
        .processes()
        .forEach(process -> process.unaskedEnd().ifPresent(course.remarks()::spoil));
    List<Incident> incidents =
        Stream.concat(faults.stream(), supervisor.stopWorkers().stream())
            .sorted(comparingLong(Incident::fromNanos))
            .toList();
    try {
      JobLedger checked =
          JobLedger.check(records.evidence(course, publishes, incidents, warmup()), start);
      IntSummaryStatistics attempts = records.poisonAttempts();
      boolean any = attempts.getCount() > 0;
      return new Checked(
          checked.ledger(),
          checked.latencies(),
          pacer.pace(),
          new Jobs(
              checked.fates(),
              any ? attempts.getMin() : null,
              any ? attempts.getMax() : null,
              alarms.finish()));
    } catch (SQLException e) {
      throw unreadable(e);
    }
  }

  private Duration warmup() {
    return values.get(TopSection.WARMUP);
  }

  private static SetupException unreadable(SQLException failure) {
    return new SetupException(
        "the run's database failed the harness: " + failure.getMessage(), failure);
  }
}
