package dev.fanoutbench.experiments.plan;

import dev.fanoutbench.reports.result.Figure;
import dev.fanoutbench.reports.result.RunResult;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.support.Units;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/**
 * Projects one design's loss. The runs show which share of what is published during an absence is
 * lost, and how long a reconnect takes. The plan file says how often and how long clients are away.
 *
 * @param runs the design's runs, smallest first
 * @param isTarget whether the design's retention is unknown
 */
record LossModel(PlanFile file, Load full, List<SizeRun> runs, boolean isTarget) {
  private static final double DAY = 86_400;
  private static final double DAYS_PER_YEAR = 365.25;

  /** What a short run's figure is taken to be off by, at least. */
  private static final double MARGIN = 0.1;

  /** The deliveries lost a day to one cause, and those of them that no client is told of. */
  record Loss(Figure all, Figure silent) {
    Loss map(UnaryOperator<Figure> change) {
      return new Loss(change.apply(all), change.apply(silent));
    }

    static Loss of(Figure all, long lost, long lostSilently) {
      return new Loss(all, lost == 0 ? all : all.times((double) lostSilently / (double) lost));
    }
  }

  /** Returns the loss with no fault; empty if there was none. */
  Optional<Loss> withoutFault() {
    long lost = total(Cause.NO_FAULT, Phase::lost);
    double warmup = (double) PlanScenarios.WARMUP.toSeconds();
    ToDoubleFunction<SizeRun> share =
        each ->
            (double) each.calm().lost()
                / (each.load().deliveriesPerSecond() * (warmup + each.calm().seconds()));
    return lost == 0
        ? Optional.empty()
        : Optional.of(
            Loss.of(
                overRuns(share, "the share that was lost before any fault").times(perDay()),
                lost,
                total(Cause.NO_FAULT, Phase::lostSilently)));
  }

  /** Returns the loss to drops; empty if the runs could not show it. */
  Optional<Loss> toDrops(Absences absences) {
    double tested = PlanFile.seconds(PlanScenarios.ABSENCE);
    return lossWhileAway(
            Cause.DROPS,
            phase ->
                (absences.mean() + Math.max(0, phase.medianAbsence() - tested)) / absences.every(),
            absences.share(),
            "the share lost while away, times the time away plus the measured time to reconnect")
        .map(
            loss ->
                isTarget
                    ? withUnknownRetention(loss, absences.meanBeyond(tested) / absences.every())
                    : loss);
  }

  /** Returns the loss to deploys on this many nodes; empty if the runs could not show it. */
  Optional<Loss> toDeploys(int nodes) {
    double delay = file.seconds(PlanFile.RECONNECT_DELAY);
    double tested = PlanFile.seconds(PlanScenarios.RECONNECT_DELAY);
    double disconnectsPerSecond =
        file.get(PlanFile.DEPLOYS_PER_DAY) * disconnectsPerDeploy(nodes) / DAY;
    ToDoubleFunction<Phase> rejoin = phase -> Math.max(0, phase.meanAbsence() - tested);
    return lossWhileAway(
            Cause.DEPLOYS,
            phase -> disconnectsPerSecond * (delay + rejoin.applyAsDouble(phase)),
            disconnectsPerSecond * delay,
            "the share lost while away, times the disconnects of a deploy, times the reconnect delay plus the measured time to rejoin")
        .map(
            loss -> {
              // More clients on a node take longer to rejoin, by how much the runs cannot show.
              SizeRun largest = runs.get(runs.size() - 1);
              double crowding =
                  full.subscriptions()
                      / nodes
                      / (largest.load().subscriptions() / PlanScenarios.NODES);
              double measured = rejoin.applyAsDouble(largest.phase(Cause.DEPLOYS).orElseThrow());
              double factor = (delay + measured * Math.sqrt(crowding)) / (delay + measured);
              return loss.map(figure -> figure.withHighAtLeast(figure.high() * factor));
            });
  }

  /** Returns the loss to absences that outlast the retention, of which clients are told. */
  Loss toTrimming(Absences absences, double retention, StreamCost cost) {
    // An entry stays until its whole block is too old, and a publish trims the stream.
    DoubleUnaryOperator lostWith =
        blocks ->
            full.groups().stream()
                    .mapToDouble(
                        group ->
                            group.deliveriesPerSecond()
                                * absences.meanBeyond(
                                    retention
                                        + blocks * (cost.entriesPerBlock() + 1) / group.rate()))
                    .sum()
                * DAY
                / absences.every();
    return new Loss(
        Figure.computed(
            lostWith.applyAsDouble(0.5),
            lostWith.applyAsDouble(1),
            lostWith.applyAsDouble(0),
            "the part of the absences that lies beyond the retention and half a block of the stream"),
        new Figure(
            0, 0, 0, Figure.Basis.ZERO_IN_SHORT_RUN, "a client gets a gap for trimmed messages"));
  }

  Figure gapClients(Absences absences, double retention, StreamCost cost) {
    double drops = full.clients * DAY / absences.every();
    double block = (cost.entriesPerBlock() + 1) * full.rooms / full.rate;
    double most = drops * absences.shareLongerThan(retention);
    return Figure.computed(
        most,
        drops * absences.shareLongerThan(retention + block),
        most,
        "the absences that outlast the retention; quiet rooms keep their messages longer, which gives the lower bound");
  }

  /**
   * Returns the loss to failovers. Connected clients lose what they lost in the run. If Redis took
   * back acknowledged writes, clients that are away lose those of the replica's lag too.
   */
  Loss toFailovers(SizeRun failover, boolean takesWritesBack) {
    Load load = failover.load();
    RunResult run = failover.run();
    double perDay =
        file.get(PlanFile.FAILOVERS_PER_YEAR) / DAYS_PER_YEAR * full.deliveriesPerSecond();
    double lostSeconds = (double) run.totals().lost() / load.deliveriesPerSecond();
    double lag = takesWritesBack ? file.seconds(PlanFile.REPLICA_LAG) : 0;
    if (lostSeconds == 0 && lag == 0) {
      return Loss.of(zero(run.totals().owed()), 0, 0);
    }
    double takenBack = lag * file.absences().map(Absences::share).orElse(0.0);
    DoubleFunction<Figure> withConnected =
        seconds ->
            Figure.computed(
                    seconds + takenBack,
                    seconds / 2,
                    2 * seconds + lag,
                    "what connected clients lost in one failover, plus any writes of the replica's lag for the clients that are away; at most, for all clients")
                .times(perDay);
    return new Loss(
        withConnected.apply(lostSeconds),
        withConnected.apply((double) run.totals().lostSilently() / load.deliveriesPerSecond()));
  }

  Figure refusedPerFailover(SizeRun failover) {
    double time = file.seconds(PlanFile.FAILOVER_TIME);
    double tested = PlanFile.seconds(PlanScenarios.FAILOVER_TIME);
    double extra =
        Math.max(
            0, (double) failover.run().published().notAccepted() / failover.load().rate - tested);
    return Figure.computed(
            time + extra,
            time,
            time + 2 * extra,
            "the rate times the failover time and the measured time to recover; a large replica takes longer to sync")
        .times(full.rate);
  }

  /**
   * Returns how often a rolling deploy disconnects a client. It can move to a node whose turn is
   * still to come, so the mean grows from 1.5 with two nodes to e - 1.
   */
  static double disconnectsPerDeploy(int nodes) {
    return nodes < 2 ? 1 : (Math.pow(1 + 1.0 / (nodes - 1), nodes) - 1) * (nodes - 1) / nodes;
  }

  /**
   * Projects a loss while clients are away.
   *
   * @param timeShare the share of the time for which the product's clients are away
   * @param leastTimeShare the same, if a reconnect took no time
   */
  private Optional<Loss> lossWhileAway(
      Cause cause, ToDoubleFunction<Phase> timeShare, double leastTimeShare, String how) {
    long lost = total(cause, Phase::lost);
    long exposed = lost + total(cause, Phase::replayed);
    if (exposed == 0) {
      return Optional.empty();
    }
    if (lost == 0) {
      return Optional.of(Loss.of(zero(exposed), 0, 0));
    }
    double lostShare = Math.max((double) lost / (double) exposed, leastLostPerTimeAway(cause));
    Figure away = overRuns(each -> timeShare.applyAsDouble(each.phase(cause).orElseThrow()), how);
    Figure all =
        Figure.computed(away.value(), Math.min(away.low(), leastTimeShare), away.high(), how);
    return Optional.of(
        Loss.of(all.times(lostShare * perDay()), lost, total(cause, Phase::lostSilently)));
  }

  /**
   * Returns a lower bound on the loss as a share of what the absences should have cost. It is above
   * 1 for a server that also loses messages before a disconnect, or after a reconnect.
   */
  private double leastLostPerTimeAway(Cause cause) {
    SizeRun largest = runs.get(runs.size() - 1);
    Load load = largest.load();
    Phase phase = largest.phase(cause).orElseThrow();
    double secondsOfTraffic = phase.meanAbsence() * phase.absences().size() / load.subscriptions();
    double messages = secondsOfTraffic * load.rate;
    return messages == 0
        ? 0
        : (double) phase.lost()
            / (secondsOfTraffic * load.deliveriesPerSecond())
            / (1 + MARGIN + 3 / Math.sqrt(messages));
  }

  /** Widens a target's range: it may lose all that lies beyond the absence that was tested. */
  private Loss withUnknownRetention(Loss loss, double untestedTimeShare) {
    UnaryOperator<Figure> widen =
        figure ->
            new Figure(
                figure.value(),
                figure.low(),
                Math.max(figure.high(), figure.value() == 0 ? untestedTimeShare * perDay() : 0),
                figure.basis(),
                figure.how()
                    + "; absences of over "
                    + Units.format(PlanScenarios.ABSENCE)
                    + " were not tested, and the target's retention is unknown");
    return loss.map(widen);
  }

  /** Returns the largest run's value, in a range that spans all runs. */
  private Figure overRuns(ToDoubleFunction<SizeRun> value, String how) {
    DoubleSummaryStatistics all = runs.stream().mapToDouble(value).summaryStatistics();
    return Figure.computed(
        value.applyAsDouble(runs.get(runs.size() - 1)),
        all.getMin() * (1 - MARGIN),
        all.getMax() * (1 + MARGIN),
        how);
  }

  private long total(Cause cause, ToLongFunction<Phase> count) {
    return runs.stream().flatMap(each -> each.phase(cause).stream()).mapToLong(count).sum();
  }

  private double perDay() {
    return full.deliveriesPerSecond() * DAY;
  }

  private static Figure zero(long deliveries) {
    return new Figure(
        0,
        0,
        0,
        Figure.Basis.ZERO_IN_SHORT_RUN,
        "none of "
            + NumberFormats.count((double) deliveries)
            + " deliveries at risk was lost in a short run");
  }
}
