package dev.fanoutbench.chaos.run;

import dev.fanoutbench.chaos.config.BadInputException;
import dev.fanoutbench.chaos.fault.RestartTimeline;
import dev.fanoutbench.chaos.scenario.Scenario;
import dev.fanoutbench.chaos.scenario.Variant;
import dev.fanoutbench.chaos.settings.TopLevelSection;
import dev.fanoutbench.chaos.settings.WorkloadKind;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.testbed.external.TargetNodes;
import dev.fanoutbench.testbed.fleet.RestartTimes;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lengthens the runs of one experiment until a target's restarts fit into them. All runs share the
 * one duration, so that their counts stay comparable: when it grows, the experiment starts again.
 * The built-in node never lengthens a run, since the scenarios are timed for it.
 *
 * <p>Confined to the experiment's thread.
 */
public final class DurationFit {
  /** A quicker restart is what scenarios allow for, and counts only if it spoils a run. */
  private static final Duration SLOW = Duration.ofSeconds(2);

  /** A restart under load is expected to take up to this many times as long as the first start. */
  private static final double UNDER_LOAD = 1.5;

  /** The new duration leaves this much more, so that an unlucky restart does not undo all runs. */
  private static final double RESERVE = 1.33;

  private static final Duration STEP = Duration.ofSeconds(5);
  private static final Duration MAX_FITTED = Duration.ofMinutes(10);
  private static final Duration MAX_ADVISED = Duration.ofHours(3);
  private static final int MAX_WASTED_RUNS = 2;

  private final boolean repeatable;
  private final Set<List<Object>> startsSeen = new HashSet<>();
  private int wastedRuns;
  private @Nullable Duration fitted;
  private @Nullable String note;

  public DurationFit(ShardingMode sharding) {
    // Pods play one run, and exit.
    repeatable = !(sharding instanceof ShardingMode.Remote);
  }

  /** Returns the scenario with the duration that was fitted so far. */
  public Scenario apply(Scenario written) {
    return fitted == null ? written : written.withDuration(fitted);
  }

  /** Returns a sentence on how and why the duration was changed, or nothing if it was not. */
  public List<String> notes() {
    return Stream.ofNullable(note).toList();
  }

  /** Returns the watcher for one run of a variant of the scenario as it was written. */
  public NodeWatcher watcher(Scenario written, int variantIndex) {
    return written.kind() == WorkloadKind.JOBS
        ? NodeWatcher.NONE
        : new Watcher(written, variantIndex);
  }

  private static RestartTimeline timelineOf(Variant variant) {
    return new RestartTimeline(
        variant.faults(),
        variant.values().get(TopLevelSection.NODES),
        variant.values().get(TopLevelSection.DURATION));
  }

  private static String describe(RestartTimes times) {
    String start = seconds(times.start()) + " to start";
    return times.longestShutdown().toMillis() < 500
        ? start
        : seconds(times.longestShutdown()) + " to stop and " + start;
  }

  private static String seconds(Duration time) {
    return String.format(Locale.ROOT, "%.1f s", (double) time.toMillis() / 1e3);
  }

  private final class Watcher implements NodeWatcher {
    private final Scenario written;
    private final int index;
    private final Variant variant;
    private final RestartTimeline timeline;

    Watcher(Scenario written, int index) {
      this.written = written;
      this.index = index;
      variant = apply(written).variants().get(index);
      timeline = timelineOf(variant);
    }

    /**
     * Only a variant's first start counts, or noise in a late repeat could undo the earlier ones.
     */
    @Override
    public void started(Duration startTime) throws RunTooShortException {
      RestartTimes seen = RestartTimes.ofStart(startTime);
      if (startsSeen.add(List.of(written, index))
          && isSlow(seen)
          && !timeline.fits(seen.times(UNDER_LOAD))) {
        lengthen(seen);
      }
    }

    @Override
    public Optional<String> warning(RestartTimes times, boolean valid) {
      return Optional.of(times)
          .filter(seen -> wasTooShort(seen, valid))
          .flatMap(this::durationFor)
          .map(
              duration ->
                  "a node took %s, so the restarts do not fit into %s; --duration %s would fit them"
                      .formatted(
                          describe(times),
                          Units.format(timeline.duration()),
                          Units.format(duration)));
    }

    @Override
    public void finished(RestartTimes times, boolean valid) throws RunTooShortException {
      if (wasTooShort(times, valid) && wastedRuns++ < MAX_WASTED_RUNS) {
        lengthen(times);
      }
    }

    private boolean wasTooShort(RestartTimes times, boolean valid) {
      return !times.equals(RestartTimes.ZERO) && (!valid || isSlow(times)) && !timeline.fits(times);
    }

    /** Servers that were already running are not put through a valid run's faults a second time. */
    private boolean isSlow(RestartTimes times) {
      return variant
              .target()
              .filter(spec -> spec.nodes() instanceof TargetNodes.Started)
              .isPresent()
          && times.start().plus(times.longestShutdown()).compareTo(SLOW) >= 0;
    }

    private void lengthen(RestartTimes seen) throws RunTooShortException {
      if (!repeatable || variant.target().isEmpty() || written.pins(TopLevelSection.DURATION)) {
        return;
      }
      Optional<Duration> longer =
          durationFor(seen).filter(duration -> duration.compareTo(MAX_FITTED) <= 0);
      if (longer.isPresent()) {
        fitted = longer.get();
        note =
            "A node of %s took %s, so every run was lengthened from %s to %s to fit the restarts."
                .formatted(
                    variant.target().get().name(),
                    describe(seen),
                    Units.format(
                        written.variants().get(index).values().get(TopLevelSection.DURATION)),
                    Units.format(longer.get()));
        throw new RunTooShortException(note);
      }
    }

    /** Returns a round duration that fits, or empty if none does, as with too many messages. */
    private Optional<Duration> durationFor(RestartTimes seen) {
      RestartTimes allowed = seen.times(UNDER_LOAD * RESERVE);
      try {
        return Stream.iterate(
                STEP,
                each -> each.compareTo(MAX_ADVISED) <= 0,
                each -> each.plus(each.compareTo(MAX_FITTED) < 0 ? STEP : Duration.ofMinutes(1)))
            .filter(each -> each.compareTo(timeline.duration()) > 0)
            .filter(
                each -> timelineOf(written.withDuration(each).variants().get(index)).fits(allowed))
            .findFirst();
      } catch (BadInputException beyondTheLimits) {
        return Optional.empty();
      }
    }
  }
}
