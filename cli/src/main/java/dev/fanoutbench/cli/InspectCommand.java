package dev.fanoutbench.cli;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.fanoutbench.reports.view.NumberFormats;
import dev.fanoutbench.reports.view.Phrases;
import dev.fanoutbench.support.Units;
import dev.fanoutbench.support.command.HelpOption;
import dev.fanoutbench.workers.tools.AlarmThresholds;
import dev.fanoutbench.workers.tools.AlarmThresholds.Gauge;
import dev.fanoutbench.workers.tools.StreamHealth;
import dev.fanoutbench.workers.tools.StreamInspector;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code fanout-bench inspect}. */
@Command(
    name = "inspect",
    description =
        "Shows the health of a stream and its groups. Only reads; exits 1 past a threshold.",
    sortOptions = false,
    abbreviateSynopsis = true,
    footer = {"%nExample:", "  fanout-bench inspect orders --max-pending 1000 --fail-if-trimmed"})
@SuppressWarnings("NullAway.Init") // picocli fills in the stream.
final class InspectCommand implements Callable<Integer> {
  private static final int MAX_NAMED = 5;

  private record Output(
      @JsonUnwrapped StreamHealth inspection, List<AlarmThresholds.Alarm> alarms) {}

  private final Map<Gauge, Long> limits = new EnumMap<>(Gauge.class);

  @Parameters(paramLabel = "STREAM", description = "The stream's key.")
  private String stream;

  @Mixin final StreamFlags flags = new StreamFlags();

  @Option(names = "--fail-if-trimmed", description = "An alarm if trimming has passed a group.")
  private boolean failIfTrimmed;

  @Option(
      names = "--dead-after",
      paramLabel = "TIME",
      description = "A consumer that is silent this long is dead. Default: 1m.")
  private Duration deadAfter = Duration.ofMinutes(1);

  @Mixin final HelpOption help = new HelpOption();

  @Option(
      names = "--max-pending",
      paramLabel = "N",
      description = "The most pending entries allowed in a group.")
  void maxPending(long entries) {
    limits.put(Gauge.PENDING, entries);
  }

  @Option(
      names = "--max-lag",
      paramLabel = "N",
      description = "Entries that a group has yet to read.")
  void maxLag(long entries) {
    limits.put(Gauge.LAG, entries);
  }

  @Option(
      names = "--max-idle",
      paramLabel = "TIME",
      description = "The longest time allowed since a pending entry's last delivery.")
  void maxIdle(Duration time) {
    limits.put(Gauge.IDLE_MS, time.toMillis());
  }

  @Option(
      names = "--max-dead-consumers",
      paramLabel = "N",
      description = "The most dead consumers allowed in a group.")
  void maxDeadConsumers(long consumers) {
    limits.put(Gauge.DEAD_CONSUMERS, consumers);
  }

  @Option(
      names = "--max-dead-letters",
      paramLabel = "N",
      description = "The most dead letters allowed.")
  void maxDeadLetters(long entries) {
    limits.put(Gauge.DEAD_LETTERS, entries);
  }

  @Option(
      names = "--max-memory",
      paramLabel = "SIZE",
      description = "The most memory that the stream may use, as in 512MB.")
  void maxMemory(String size) {
    limits.put(Gauge.BYTES, Units.bytes(size));
  }

  @Override
  public Integer call() throws IOException {
    AlarmThresholds thresholds = new AlarmThresholds(limits, failIfTrimmed);
    return flags.withSession(
        session -> {
          StreamHealth health =
              new StreamInspector(session, stream, deadAfter)
                  .inspect()
                  .orElseThrow(() -> new IllegalArgumentException("there is no stream " + stream));
          List<AlarmThresholds.Alarm> alarms = thresholds.alarms(health);
          List<String> lines = new ArrayList<>();
          lines.add(
              "%s: length %s, %s, %s, %s"
                  .formatted(
                      stream,
                      count(health.length()),
                      health.bytes() == null
                          ? "memory unknown"
                          : StreamFlags.formatBytes(health.bytes()),
                      Phrases.pluralize(health.groups().size(), "group"),
                      health.deadLetters() == null
                          ? "dead letters unknown"
                          : Phrases.pluralize(health.deadLetters(), "dead letter")));
          health.groups().forEach(group -> lines.addAll(lines(group)));
          health.notes().forEach(note -> lines.add("Note: " + note));
          alarms.forEach(alarm -> lines.add("ALARM: " + alarm.message()));
          flags.print(new Output(health, alarms), lines);
          return alarms.isEmpty() ? 0 : 1;
        });
  }

  private static List<String> lines(StreamHealth.Group group) {
    List<String> dead = group.deadConsumers();
    return List.of(
        "group " + group.name(),
        "  pending      " + count(group.pending()),
        "  lag          "
            + (group.lag() == null
                ? "over " + count(StreamInspector.MAX_COUNTED_LAG)
                : count(group.lag())),
        "  oldest idle  " + idle(group.oldestIdle()),
        "  consumers    "
            + group.consumers()
            + ", "
            + dead.size()
            + " dead"
            + dead.stream()
                .limit(MAX_NAMED)
                .map(name -> " " + name)
                .collect(
                    joining(
                        ",",
                        dead.isEmpty() ? "" : ":",
                        dead.size() > MAX_NAMED ? " and more" : "")),
        "  trimming     " + trimming(group));
  }

  private static String idle(StreamHealth.@Nullable IdleEntry idle) {
    if (idle == null) {
      return NumberFormats.NONE;
    }
    Long idleMs = idle.idleMs();
    return idleMs == null
        ? "unknown: " + idle.id() + " was released by XNACK, and nobody has claimed it"
        : "%s s: %s, with %s, delivery %d"
            .formatted(
                NumberFormats.decimal((double) idleMs / 1e3),
                idle.id(),
                idle.consumer(),
                idle.deliveries());
  }

  private static String trimming(StreamHealth.Group group) {
    List<String> problems = new ArrayList<>();
    Long unread = group.trimmedUnread();
    if (unread == null || unread > 0) {
      problems.add(
          unread == null
              ? "unread entries may be gone"
              : count(unread) + " unread entries are gone");
    }
    if (group.trimmedPending()) {
      problems.add("pending entries are gone");
    }
    return problems.isEmpty()
        ? "has not passed it"
        : "HAS PASSED IT: " + String.join(", and ", problems);
  }

  private static String count(long number) {
    return NumberFormats.count((double) number);
  }
}
