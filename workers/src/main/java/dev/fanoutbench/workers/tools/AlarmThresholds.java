package dev.fanoutbench.workers.tools;

import dev.fanoutbench.support.EnumNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The thresholds at which {@code inspect} raises an alarm.
 *
 * @param limits the highest value of each gauge that raises no alarm
 * @param failIfTrimmed whether to raise an alarm if trimming has overtaken a group
 */
public record AlarmThresholds(Map<Gauge, Long> limits, boolean failIfTrimmed) {
  /** A metric that can have a threshold. */
  public enum Gauge {
    BYTES,
    DEAD_LETTERS,
    PENDING,
    LAG,
    IDLE_MS,
    DEAD_CONSUMERS
  }

  /** A raised alarm. {@code kind} is the name of a gauge, or {@code trimmed}. */
  public record Alarm(String kind, String message) {}

  public AlarmThresholds {
    limits.forEach(
        (gauge, limit) -> {
          if (limit < 0) {
            throw new IllegalArgumentException(
                "the threshold for " + EnumNames.of(gauge) + " is negative");
          }
        });
  }

  public List<Alarm> alarms(StreamHealth stream) {
    List<Alarm> alarms = new ArrayList<>();
    check(Gauge.BYTES, stream.stream(), stream.bytes(), alarms);
    check(Gauge.DEAD_LETTERS, stream.stream(), stream.deadLetters(), alarms);
    for (StreamHealth.Group group : stream.groups()) {
      String owner = "the group " + group.name();
      check(Gauge.PENDING, owner, group.pending(), alarms);
      check(Gauge.LAG, owner, group.lag(), alarms);
      if (group.oldestIdle() != null) {
        check(Gauge.IDLE_MS, owner, group.oldestIdle().idleMs(), alarms);
      }
      check(Gauge.DEAD_CONSUMERS, owner, (long) group.deadConsumers().size(), alarms);
      if (failIfTrimmed && group.overtakenByTrimming()) {
        alarms.add(new Alarm("trimmed", "trimming has passed " + owner));
      }
    }
    return alarms;
  }

  /** Checks one gauge. An unknown value raises the alarm too, as it may be over the threshold. */
  private void check(Gauge gauge, String owner, @Nullable Long value, List<Alarm> alarms) {
    Long limit = limits.get(gauge);
    if (limit != null && (value == null || value > limit)) {
      alarms.add(
          new Alarm(
              EnumNames.of(gauge),
              "%s of %s: %s over %d"
                  .formatted(
                      EnumNames.of(gauge),
                      owner,
                      value == null ? whyUnknown(gauge) : value + ",",
                      limit)));
    }
  }

  private static String whyUnknown(Gauge gauge) {
    return switch (gauge) {
      case LAG -> "too many to count,";
      case IDLE_MS -> "unknown for an entry that XNACK released, so it may be";
      default -> "Redis will not tell, so it may be";
    };
  }
}
